import type { ReactNode } from 'react';
import type { JobDetail } from '../../main/protocol/mandates.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  ConfinementTag,
  Loaded,
  Notice,
  Panel,
  RelativeTime,
  Row,
  Stack,
  useCommand,
} from '../ui/index.ts';
import { JobActions } from './JobActions.tsx';
import { MandateChart } from './MandateChart.tsx';
import { Remarks } from './Remarks.tsx';
import { Rules } from './Rules.tsx';
import { ModeTag } from './tags.tsx';
import { Terms } from './Terms.tsx';
import { useTerms } from './use-terms.ts';

function Progress({ job: { runs, settled, awaited } }: { job: JobDetail }): ReactNode {
  if (settled) {
    return (
      <Notice tone="good" title="Ready for a mandate">
        Its last two runs did nothing new.
      </Notice>
    );
  }
  if (awaited)
    return <Notice title="Waiting for its first run">The first job of this name will be this one.</Notice>;
  return (
    <Notice title={runs === 0 ? 'Waiting for its first run' : 'Still learning'}>
      Nothing is blocked. You will be told when its runs stop adding rules, which takes at least three. If it
      has run before, learn from its history instead.
    </Notice>
  );
}

function Heading({ job }: { job: JobDetail }): ReactNode {
  const { name, profile, runs, lastRunAt, workdir, approved } = job;
  return (
    <Stack gap={1}>
      <Row spread>
        <Row>
          <h2 className="mandates-name">
            <AgentText text={name} />
          </h2>
          <ModeTag job={job} />
          <ConfinementTag confinement={job.confinement} />
        </Row>
        {approved && (
          <span className="muted small code" title={`SHA-256 ${approved.sha256}`}>
            v{approved.version} · {approved.sha256.slice(0, 12)}
          </span>
        )}
      </Row>
      <p className="muted small truncate">
        {profile} · {plural(runs, 'run')}
        {lastRunAt !== undefined && (
          <>
            , the latest <RelativeTime at={lastRunAt} />
          </>
        )}
        {workdir && <AgentText text={` · in ${workdir}`} />}
      </p>
    </Stack>
  );
}

function Review({ job }: { job: JobDetail }): ReactNode {
  const form = useTerms(job);
  return (
    <>
      <Panel flush>
        <Stack className="panel-body">
          <Heading job={job} />
          {job.shown || job.openDrift > 0 ? (
            <MandateChart job={job} />
          ) : (
            job.mode === 'observe' && !job.approved && !job.inHermes && <Progress job={job} />
          )}
          <Remarks job={job} />
        </Stack>
        <Terms job={job} form={form} />
        <JobActions job={job} form={form} />
      </Panel>
      {job.shown && <Rules job={job} shown={job.shown} preview={form.preview} />}
    </>
  );
}

export function JobReview({ job: key }: { job: string }): ReactNode {
  const query = useCommand('mandate.status', { job: key });
  return (
    <div className="mandates-review scroller stack gap-3">
      <Loaded query={query}>{(job) => <Review job={job} />}</Loaded>
    </div>
  );
}
