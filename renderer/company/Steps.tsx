import type { ReactNode } from 'react';
import type { CompanyStatus, StepReport } from '../../main/protocol/company.ts';
import { AgentText, Button, Icon, invoke, Notice, useAction, type IconName } from '../ui/index.ts';
import { showPlan } from './routes.ts';

const MARKS: Record<StepReport['state'], IconName | undefined> = {
  waiting: undefined,
  running: 'clock',
  done: 'check',
  failed: 'warning',
};

export function Steps({ steps }: { steps: StepReport[] }): ReactNode {
  return (
    <ol className="company-steps plain-list">
      {steps.map(({ title, state, error }, index) => (
        <li key={index} className={`company-${state}`}>
          <span className="company-mark">{MARKS[state] ? <Icon name={MARKS[state]} /> : index + 1}</span>
          <span>
            <AgentText text={error ? `${title}\n${error}` : title} lines />
            {MARKS[state] && <span className="screen-reader-only">: {state}</span>}
          </span>
        </li>
      ))}
    </ol>
  );
}

export function UnfinishedFounding({ attempt }: { attempt: CompanyStatus['attempt'] }): ReactNode {
  const dismiss = useAction(() => invoke('company.dismissAttempt', {}));
  if (!attempt) return null;
  const { name, running, steps } = attempt;
  return (
    <Notice
      tone={running ? 'accent' : 'warning'}
      title={<AgentText text={running ? `Founding ${name}…` : `Founding ${name} stopped partway`} />}
      actions={
        <>
          {!running && (
            <Button variant="quiet" onClick={() => dismiss.run()}>
              Dismiss
            </Button>
          )}
          <Button onClick={() => showPlan(attempt.source)}>{running ? 'Watch' : 'See what remains'}</Button>
        </>
      }
    >
      {steps.filter(({ state }) => state === 'done').length} of {steps.length} steps are done. The policy has
      not changed.
    </Notice>
  );
}
