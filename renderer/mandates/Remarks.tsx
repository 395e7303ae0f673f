// What the founder should know about a job before deciding anything.
import type { ReactNode } from 'react';
import type { JobDetail } from '../../main/protocol/mandates.ts';
import { plural } from '../../main/protocol/text.ts';
import { AgentText, Button, ErrorNotice, invoke, Notice, useAction, Warnings } from '../ui/index.ts';

function PromptEdit({ job, edit }: { job: string; edit: NonNullable<JobDetail['promptEdit']> }): ReactNode {
  const accept = useAction(() => invoke('mandate.pinPrompt', { job, sha256: edit.sha256 }));
  const adds = edit.adds.map(({ family, text }) => `${family} ${text}`).join(', ');
  const button = (
    <Button small pending={accept.pending} onClick={() => accept.run()}>
      The edit is mine
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title="Its prompt has been edited since watching began" actions={button}>
        {adds ? (
          <AgentText text={`If you accept the edit, the next proposal may add: ${adds}.`} />
        ) : (
          'The edit names no new path.'
        )}
      </Notice>
      <ErrorNotice error={accept.error} />
    </>
  );
}

export function Remarks({ job }: { job: JobDetail }): ReactNode {
  const { problems, promptEdit, pending, shown, tracks, warnings, inHermes } = job;
  const risky = tracks.flatMap(({ rules }) => rules).filter(({ risk, state }) => risk && state === 'added');
  const flagged =
    risky.length > 0
      ? [`${plural(risky.length, 'new rule is', 'new rules are')} flagged as risky below.`]
      : [];
  return (
    <>
      {inHermes === 'disabled' && (
        <Notice title="Paused or finished in Hermes">It has no further runs scheduled.</Notice>
      )}
      {inHermes === 'removed' && (
        <Notice title="Removed in Hermes">
          Its runs and mandate are kept until you forget it. A job that is created again starts with none.
        </Notice>
      )}
      {problems.map((problem) => (
        <ErrorNotice key={problem} error={problem} />
      ))}
      {promptEdit && <PromptEdit job={job.key} edit={promptEdit} />}
      {pending && <Warnings warnings={[...flagged, ...warnings]} />}
      <Warnings title="Seen, but not learned" warnings={shown?.leftOut ?? []} />
    </>
  );
}
