import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { JobSummary } from '../../main/protocol/mandates.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  ConfinementTag,
  desktop,
  EmptyState,
  hashOf,
  indexAfterKey,
  Loaded,
  navigate,
  Page,
  Row,
  Tag,
  useCommand,
  Warnings,
  type ScreenProps,
} from '../ui/index.ts';
import { JobReview } from './JobReview.tsx';
import { SettingsDialog } from './SettingsDialog.tsx';
import { ModeTag } from './tags.tsx';
import './mandates.css';

function JobList({ jobs, current }: { jobs: JobSummary[]; current: JobSummary }): ReactNode {
  function move(event: KeyboardEvent<HTMLElement>): void {
    const index = indexAfterKey(event.key, jobs.indexOf(current), jobs.length);
    if (index === undefined) return;
    event.preventDefault();
    navigate({ screen: 'mandates', id: jobs[index]?.key });
    event.currentTarget.querySelectorAll('a')[index]?.focus();
  }
  return (
    <nav className="mandates-jobs scroller stack" aria-label="Jobs" onKeyDown={move}>
      {jobs.map((job) => (
        <a
          key={job.key}
          className="mandates-job choice stack gap-1"
          href={hashOf({ screen: 'mandates', id: job.key })}
          aria-current={job === current}
          tabIndex={job === current ? 0 : -1}
        >
          <strong className="truncate">
            <AgentText text={job.name} />
          </strong>
          <span className="muted small truncate">
            {job.profile} · {plural(job.runs, 'run')}
          </span>
          <Row gap={1}>
            <ModeTag job={job} />
            <ConfinementTag confinement={job.confinement} />
            {job.pending && <Tag tone="warning">v{job.pending.version} pending</Tag>}
            {job.openDrift > 0 && <Tag tone="danger">{job.openDrift} drift</Tag>}
          </Row>
        </a>
      ))}
    </nav>
  );
}

function NoJobs(): ReactNode {
  const actions = (
    <>
      <Button icon="play" onClick={() => void desktop('startDemo', { story: 'triage' })}>
        See a demo
      </Button>
      <Button onClick={() => navigate({ screen: 'setup', id: 'import' })}>Import a mandate</Button>
    </>
  );
  return (
    <EmptyState icon="mandates" title="No jobs yet" actions={actions}>
      Each cron job of a governed profile appears here and is watched. After a few runs, what it does becomes
      a mandate for you to approve.
    </EmptyState>
  );
}

/** With no job named, the first is shown. It stays in view when a new job sorts before it. */
function Jobs({ jobs, id }: { jobs: JobSummary[]; id?: string }): ReactNode {
  const [shownKey, setShownKey] = useState<string>();
  const withKey = (wanted?: string): JobSummary | undefined => jobs.find(({ key }) => key === wanted);
  const current = withKey(id) ?? withKey(shownKey) ?? jobs[0];
  if (current?.key !== shownKey) setShownKey(current?.key);
  if (!current) return <NoJobs />;
  return (
    <div className="mandates-split split">
      <JobList jobs={jobs} current={current} />
      <JobReview key={current.key} job={current.key} />
    </div>
  );
}

export function MandatesScreen({ id }: ScreenProps): ReactNode {
  const query = useCommand('mandate.list', {});
  const overflow = useCommand('mandate.overflow', {}).data ?? [];
  const [showsSettings, setShowsSettings] = useState(false);
  return (
    <Page
      fill
      title="Mandates"
      description="What each unattended job may do, learned from its own runs."
      actions={<Button onClick={() => setShowsSettings(true)}>Settings</Button>}
    >
      <Warnings title="Not every job is watched" warnings={overflow} />
      <Loaded query={query}>{(jobs) => <Jobs jobs={jobs} id={id} />}</Loaded>
      {showsSettings && <SettingsDialog onClose={() => setShowsSettings(false)} />}
    </Page>
  );
}
