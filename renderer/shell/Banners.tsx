import type { ReactNode } from 'react';
import { nameInSentence } from '../../main/protocol/gates.ts';
import type { Status } from '../../main/protocol/status.ts';
import {
  AgentText,
  Button,
  desktop,
  Icon,
  invoke,
  RelativeTime,
  useAction,
  useCapabilities,
  useGates,
} from '../ui/index.ts';
import { NoticeBanners } from './NoticeBanners.tsx';

function HaltedBanner({ halt }: { halt: NonNullable<Status['halt']> }): ReactNode {
  const resume = useAction((all?: 'all') => (all ? desktop('resumeAll', {}) : invoke('resume', {})));
  const { shownName, others } = useGates();
  return (
    <div className="banner banner-halted line" role="alert">
      <Icon name="halt" />
      <p className="grow">
        <strong>All agents{shownName && ` on ${nameInSentence(shownName)}`} are halted.</strong> They can only
        look until you resume. {halt.reason && <AgentText text={`Reason: ${halt.reason}`} />} {resume.error}
      </p>
      <RelativeTime at={halt.at} />
      <Button small icon="play" pending={resume.pending} onClick={() => resume.run()}>
        Resume
      </Button>
      {others.some(({ halted }) => halted) && (
        <Button small pending={resume.pending} onClick={() => resume.run('all')}>
          Resume every gate
        </Button>
      )}
    </div>
  );
}

function PausedBanner({ paused }: { paused: Status['paused'][number] }): ReactNode {
  const { role, reason, inPolicy } = paused;
  const resume = useAction(() => invoke('role.resume', { role }));
  return (
    <div className="banner line tone-warning" role="status">
      <Icon name="pause" />
      <p className="grow">
        <strong>The role {role} is paused.</strong>{' '}
        {!inPolicy && 'The policy no longer has that role, so the pause holds nobody. '}
        <AgentText text={reason} /> {resume.error}
      </p>
      <Button small pending={resume.pending} onClick={() => resume.run()}>
        Resume {role}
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
        <div className="banner line tone-draft">
          <strong>Demo data</strong>
          <p className="grow">
            {demo.title}. {demo.hint}
          </p>
        </div>
      )}
      {error && (
        <div className="banner line tone-danger" role="alert">
          <strong>The gate’s state is unknown.</strong> {error}
        </div>
      )}
      {status?.outage && (
        <div className="banner line tone-danger" role="alert">
          <Icon name="halt" />
          <p className="grow">
            <strong>Every call is being denied.</strong> No receipt can be stored: {status.outage.cause}.
          </p>
          <RelativeTime at={status.outage.since} />
        </div>
      )}
      {status?.unsavedStop && (
        <div className="banner line tone-danger" role="alert">
          <p className="grow">
            <strong>A restart would undo the last halt, pause or revocation.</strong> {status.unsavedStop}
          </p>
        </div>
      )}
      {status?.halt && <HaltedBanner halt={status.halt} />}
      <NoticeBanners />
      <div className="paused-roles">
        {status?.paused.map((paused) => (
          <PausedBanner key={paused.role} paused={paused} />
        ))}
      </div>
    </>
  );
}
