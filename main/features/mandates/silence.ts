// Finds runs that Hermes recorded and the gate never heard from.
import { join } from 'node:path';
import { ago } from '../../../engine/text/ago.ts';
import { readDatabase } from './foreign-database.ts';
import { cronJobOf, hermesProfile } from './hermes-jobs.ts';
import { cronSessions } from './history.ts';
import type { WatchedJob } from './jobs.ts';
import { isRemote, titleOf, type Parts } from './parts.ts';

const SESSIONS_LOOKED_AT = 5;

/** When the job's last run that ended was begun, in milliseconds. */
function lastExecution(home: string, jobId: string): number {
  const sql =
    'SELECT claimed_at FROM executions WHERE job_id = ? AND finished_at IS NOT NULL ORDER BY claimed_at DESC LIMIT 1';
  const claimed = readDatabase(join(home, 'cron/executions.db'), (database) =>
    database.prepare<[string], string>(sql).pluck().get(jobId),
  );
  return Date.parse(claimed ?? '');
}

function silentRunAt(parts: Parts, job: WatchedJob): number | undefined {
  const home = hermesProfile(parts, job.profile)?.home;
  if (!home || job.awaited || isRemote(parts, job.profile)) return undefined;
  const heardAt = Math.max(job.since, job.lastRunAt ?? 0, job.lastRefusedAt ?? 0);
  const ranAt = lastExecution(home, job.id);
  if (!(ranAt > heardAt)) return undefined;
  const sessions = readDatabase(join(home, 'state.db'), (database) =>
    cronSessions(database, job.id, SESSIONS_LOOKED_AT),
  )?.filter(({ startedAt }) => startedAt * 1000 > heardAt);
  // A tick in which a job's monitor saw no change starts no session.
  if (!sessions?.length) return cronJobOf(parts, job)?.monitor ? undefined : ranAt;
  // A run that used no tool had nothing to ask.
  const busy = sessions.find(({ toolCalls }) => toolCalls > 0);
  return busy && busy.startedAt * 1000;
}

/** A sentence, if Hermes has run the job since the gate last heard from it. */
export function silenceOf(parts: Parts, job: WatchedJob): string | undefined {
  try {
    const at = silentRunAt(parts, job);
    if (at === undefined) return undefined;
    return (
      `Hermes ran ${titleOf(job)} (${job.profile}) ${ago(parts.core.clock.now() - at)}, and the run never contacted ` +
      'Countersign: the plugin was not loaded, the app was not running, or the job is a script.'
    );
  } catch {
    // Hermes may be writing to its records. The next look will tell.
    return undefined;
  }
}
