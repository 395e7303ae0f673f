import type { ReactNode } from 'react';
import type { CommandOutput } from '../../main/desktop/contract.ts';
import { AgentText, Button, Icon, invoke, RelativeTime, useAction, useCapabilities } from '../ui/index.ts';

type Status = CommandOutput<'status'>;

function HaltedBanner({ halt }: { halt: NonNullable<Status['halt']> }): ReactNode {
  const resume = useAction(() => invoke('resume', {}));
  return (
    <div className="banner banner-halted" role="alert">
      <Icon name="halt" />
      <p className="grow">
        <strong>All agents are halted.</strong> They can only look until you resume.{' '}
        {halt.reason && <AgentText text={`Reason: ${halt.reason}`} />} {resume.error}
      </p>
      <RelativeTime at={halt.ts} />
      <Button small icon="play" pending={resume.pending} onClick={() => resume.run()}>
        Resume
      </Button>
    </div>
  );
}

/** What holds for the whole app, above every screen. */
export function Banners({ status, error }: { status?: Status; error?: string }): ReactNode {
  const demo = useCapabilities()?.demo;
  return (
    <>
      {demo && (
        <div className="banner tone-draft">
          <strong>Demo data</strong>
          <p className="grow">
            {demo.title}. {demo.hint}
          </p>
        </div>
      )}
      {error && (
        <div className="banner tone-danger" role="alert">
          <strong>The gate’s state is unknown.</strong> {error}
        </div>
      )}
      {status?.halt && <HaltedBanner halt={status.halt} />}
    </>
  );
}
