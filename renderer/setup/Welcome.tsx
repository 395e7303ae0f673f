import { Fragment, type ReactNode } from 'react';
import { HOOK_HOST_NAMES, HOOK_HOSTS } from '../../main/protocol/hooks.ts';
import { AgentText, Button, classes, Icon, navigate, useCommand } from '../ui/index.ts';

function Step(props: { number: number; done: boolean; title: string; children: ReactNode }): ReactNode {
  const { number, done, title, children } = props;
  return (
    <li className={classes('welcome-step', done ? 'tone-good' : 'tone-accent')}>
      <span className="welcome-number disc" role="img" aria-label={done ? 'Done' : `Step ${number}`}>
        {done ? <Icon name="check" size={14} /> : number}
      </span>
      <div className="grow">
        <h3>{title}</h3>
        <p className="muted">{children}</p>
      </div>
    </li>
  );
}

/** The first run's path to a first receipt. Each step ticks itself off. */
export function Welcome({ hasPolicy }: { hasPolicy: boolean }): ReactNode {
  const badges = useCommand('badges.list', {}).data ?? [];
  const calls = useCommand(
    'receipts.list',
    { filter: { kind: 'call' }, limit: 1 },
    { refetchOn: ({ type }) => type === 'receipt' },
  );
  const receipt = calls.data?.receipts[0];

  return (
    <section className="welcome panel" aria-label="First steps">
      <h2>Your agents ask. You sign.</h2>
      <p className="muted">
        Countersign decides each tool call outside the agent, and keeps a receipt. These steps need no
        account.
      </p>
      <ol>
        <Step number={1} done={badges.length > 0} title="Connect an agent">
          Install the plugin in Hermes, below, or go to{' '}
          {HOOK_HOST_NAMES.map((name, index) => (
            <Fragment key={name}>
              {index > 0 && (index === HOOK_HOST_NAMES.length - 1 ? ' or ' : ', ')}
              <Button variant="link" onClick={() => navigate({ screen: 'setup', id: name })}>
                {HOOK_HOSTS[name].title}
              </Button>
            </Fragment>
          ))}
          .
        </Step>
        <Step number={2} done={hasPolicy} title="Choose a policy">
          Its safeguards say which calls wait for your click.
        </Step>
        <Step number={3} done={receipt !== undefined} title="See a first receipt">
          {receipt ? (
            <Button variant="link" onClick={() => navigate({ screen: 'receipts', id: receipt.id })}>
              <AgentText text={`${receipt.profile} called ${receipt.tool}`} />
            </Button>
          ) : (
            'Start a new chat with the agent and ask it to list a folder.'
          )}
        </Step>
      </ol>
    </section>
  );
}
