import type { ReactNode } from 'react';
import type { JobDetail } from '../../main/protocol/mandates.ts';
import { visible } from '../../main/protocol/text.ts';
import { ApproveButton } from '../cards/ApproveButton.tsx';
import { useAnswerDelay } from '../cards/use-answer-delay.ts';
import {
  Button,
  classes,
  ConfirmButton,
  ErrorNotice,
  invoke,
  Row,
  Stack,
  useAction,
  useDiscardQuestion,
} from '../ui/index.ts';
import type { TermsForm } from './use-terms.ts';

export function JobActions({ job: detail, form }: { job: JobDetail; form: TermsForm }): ReactNode {
  const { key: job, mode, approved, pending, previous, runs, shown, modeAfterUndo } = detail;
  const name = visible(detail.name);
  // An agent can propose at any moment, so a click counts only for a version that has been in view.
  const delay = useAnswerDelay(`${pending?.sha256} ${detail.terms?.confine} ${!pending && form.isChanged}`);
  const { choice } = form;
  const isAmending = !pending && form.isChanged;
  const act = useAction((work: () => Promise<unknown>) => work(), { about: `${mode} ${shown?.sha256}` });
  // A proposal can be made again from the same runs. What the founder edited, widened or imported cannot.
  const discard = useDiscardQuestion(
    pending !== undefined && shown?.source !== 'proposed',
    `The ${shown?.source} version that is pending would be lost.`,
  );
  const approve = (observe: boolean) => () =>
    invoke('mandate.approve', { job, observe, sha256: pending?.sha256, ...choice });
  const action = (label: string, work: () => Promise<unknown>, variant?: 'primary' | 'quiet'): ReactNode => (
    <Button variant={variant} pending={act.pending} onClick={() => discard.ask(() => act.run(work))}>
      {label}
    </Button>
  );
  const propose = (learnFrom?: string) => () => invoke('mandate.propose', { job, learnFrom });

  return (
    <Stack className={classes('mandates-toolbar inset', form.isChanged && 'mandates-in-view')}>
      <Row spread>
        <Row className="hide-if-empty">
          {pending && (
            <>
              <ApproveButton
                delay={delay}
                disabled={!choice}
                pending={act.pending}
                onApprove={() => act.run(approve(false))}
              >
                Approve and enforce
              </ApproveButton>
              {mode === 'enforce' ? (
                // The key closes the question if another version arrives while it is open.
                <ConfirmButton
                  key={pending.sha256}
                  disabled={!choice}
                  label="Approve, only observe"
                  question={`Stop enforcing ${name}?`}
                  onConfirm={approve(true)}
                >
                  It is enforced now. Version {pending.version} would only be observed, so every call of the
                  job will go ahead, and those outside it will be listed in Drift.
                </ConfirmButton>
              ) : (
                <Button
                  disabled={!choice}
                  pending={act.pending}
                  onClick={() => delay.press(() => act.run(approve(true)))}
                >
                  Approve, only observe
                </Button>
              )}
              {action('Discard', () => invoke('mandate.discard', { job }), 'quiet')}
            </>
          )}
          {isAmending && (
            <>
              <ApproveButton
                delay={delay}
                disabled={!choice}
                pending={act.pending}
                onApprove={() =>
                  act.run(() => invoke('mandate.amend', { job, sha256: approved?.sha256, ...choice }))
                }
              >
                Approve the change
              </ApproveButton>
              <Button variant="quiet" onClick={form.reset}>
                Cancel
              </Button>
            </>
          )}
          {!pending &&
            !isAmending &&
            approved &&
            mode === 'observe' &&
            action('Enforce', () => invoke('mandate.enforce', { job }), 'primary')}
          {!pending &&
            !isAmending &&
            runs > 0 &&
            (approved
              ? action('Propose again', propose())
              : action('Propose a mandate', propose(), 'primary'))}
          {!approved && action('Learn from history', propose('history'), pending && 'quiet')}
        </Row>
        <Row gap={1} className="hide-if-empty">
          {mode === 'enforce' && (
            <ConfirmButton
              variant="quiet"
              label="Observe"
              question={`Stop enforcing ${name}?`}
              onConfirm={() => invoke('mandate.observe', { job })}
            >
              Calls outside its mandate will go ahead, and be listed in Drift.
              {detail.confinement?.by === 'mandate' && ' Its mandate will no longer confine it.'}
            </ConfirmButton>
          )}
          {approved && (
            <ConfirmButton
              variant="quiet"
              label="Undo"
              question={`Undo version ${approved.version}?`}
              onConfirm={() => invoke('mandate.undo', { job })}
            >
              {previous
                ? `Version ${previous.version} will be the mandate again, and ${modeAfterUndo === 'enforce' ? 'be enforced' : 'only be observed: nothing is blocked'}.`
                : `${name} will have no mandate, and only be watched.`}{' '}
              {detail.undoNotes.map((note) => `${visible(note)} `)}
              {!pending && `Version ${approved.version} becomes the pending one.`}
              {pending &&
                previous &&
                `Version ${pending.version} stays pending, without what version ${approved.version} widened.`}
            </ConfirmButton>
          )}
          {!pending && (
            <ConfirmButton
              variant="quiet"
              label="Forget"
              question={`Forget ${name}?`}
              onConfirm={() => invoke('mandate.forget', { job })}
            >
              Its runs, drift and mandate are deleted; its receipts stay. If the job still exists, watching
              starts afresh.
            </ConfirmButton>
          )}
        </Row>
      </Row>
      <ErrorNotice error={act.error} onDismiss={act.reset} />
      {discard.question}
    </Stack>
  );
}
