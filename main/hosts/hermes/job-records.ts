// What Hermes's own records say of its cron jobs' runs. Only they show a run that failed, or that never began.
import { join } from 'node:path';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { readCronJobs } from './cron.ts';
import { readDatabase } from './database.ts';
import { hermesRoot, PROFILE_NAME, profileAt } from './home.ts';

interface Execution {
  jobId: string;
  status: string;
  claimedAt: string;
  finishedAt: string | null;
  error: string | null;
}

// The times have an offset, so they are compared as dates and not as text.
const EXECUTIONS = `SELECT job_id AS jobId, status, claimed_at AS claimedAt, finished_at AS finishedAt, error
  FROM executions WHERE unixepoch(coalesce(finished_at, claimed_at)) * 1000 >= ? ORDER BY unixepoch(claimed_at)`;

/** `unknown` is a run whose process ended in the middle of it. */
const FAILED = ['failed', 'unknown'];

/** The profile's jobs, with their runs from `since` on. Records that cannot be read are left out. */
export function jobRecords(env: Environment, profileName: string, since: number) {
  if (!PROFILE_NAME.test(profileName)) return [];
  const profile = profileAt(hermesRoot(env), profileName);
  const jobs = new Map(orUndefined(() => readCronJobs(profile))?.map((job) => [job.id, job]));
  const executions = orUndefined(() =>
    readDatabase(join(profile.home, 'cron/executions.db'), (database) =>
      database.prepare<[number], Execution>(EXECUTIONS).all(since),
    ),
  );
  const byJob = Map.groupBy(executions ?? [], ({ jobId }) => jobId);
  // A job that runs once is taken off the list when it has.
  return [...new Set([...jobs.keys(), ...byJob.keys()])].map((id) => {
    const job = jobs.get(id);
    return {
      id,
      name: job?.name,
      dueAt: (job?.enabled && Date.parse(job.next_run_at ?? '')) || undefined,
      runs: (byJob.get(id) ?? []).map(({ status, claimedAt, finishedAt, error }) => ({
        startedAt: Date.parse(claimedAt),
        endedAt: finishedAt === null ? undefined : Date.parse(finishedAt),
        failure: FAILED.includes(status) ? (error ?? 'Hermes gives no cause.') : undefined,
      })),
    };
  });
}
