// What mandates ask about Hermes's cron jobs: the list, their past runs, and the Mandate plugin's database.
import { existsSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { SECOND } from '../../../engine/durations.ts';
import { parseObject } from '../../../engine/json.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';
import { readCronJobs, type CronJob } from './cron.ts';
import { readDatabase } from './database.ts';
import { cronHistory, cronSessions, transcriptHistory } from './history.ts';
import { hermesRoot, listProfiles, PROFILE_NAME, profileAt, type HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';

const SESSIONS_LOOKED_AT = 5;
const LAST_EXECUTION =
  'SELECT claimed_at FROM executions WHERE job_id = ? AND finished_at IS NOT NULL ORDER BY claimed_at DESC LIMIT 1';
const APPROVED = `SELECT jobs.job_id AS id, job_name AS name, yaml, sha256
  FROM jobs JOIN policies ON policies.job_id = jobs.job_id AND version = active_version ORDER BY name, id`;
const approved = z.object({
  id: z.string(),
  name: z.string().nullable(),
  yaml: z.string(),
  sha256: z.string(),
});

/** Undefined for a file that cannot be read, or that is there and holds no list. */
const jobsOf = (profile: HermesProfile): CronJob[] | undefined =>
  orUndefined(() => {
    const jobs = readCronJobs(profile);
    const text = jobs.length > 0 ? undefined : readProfileFile(profile, 'cron/jobs.json');
    return text === undefined || Array.isArray(parseObject(text)?.jobs) ? jobs : undefined;
  });

/** Until Hermes has made the profile's cron folder, its home is watched for that folder to appear. */
function watchJobs({ home }: HermesProfile, onChange: () => void, onLost: () => void): () => void {
  function open(): FSWatcher {
    const hasCron = existsSync(join(home, 'cron'));
    return watch(hasCron ? join(home, 'cron') : home, { persistent: false }, (_, name) => {
      if (name !== (hasCron ? 'jobs.json' : 'cron')) return;
      if (!hasCron) reopen();
      onChange();
    }).on('error', onLost);
  }
  function reopen(): void {
    watcher.close();
    try {
      watcher = open();
    } catch {
      onLost();
    }
  }
  let watcher = open();
  return () => watcher.close();
}

function runSince(profile: HermesProfile, jobId: string, since: number): number | undefined {
  const claimed = readDatabase(join(profile.home, 'cron/executions.db'), (database) =>
    database.prepare<[string], string>(LAST_EXECUTION).pluck().get(jobId),
  );
  const ranAt = Date.parse(claimed ?? '');
  if (!(ranAt > since)) return undefined;
  const sessions = readDatabase(join(profile.home, 'state.db'), (database) =>
    cronSessions(database, jobId, SESSIONS_LOOKED_AT),
  )?.filter(({ startedAt }) => startedAt * SECOND > since);
  // A tick in which a job's monitor saw no change starts no session.
  if (!sessions?.length) return jobsOf(profile)?.find(({ id }) => id === jobId)?.monitor ? undefined : ranAt;
  // A run that used no tool had nothing to ask the gate.
  const busy = sessions.find(({ toolCalls }) => toolCalls > 0);
  return busy && busy.startedAt * SECOND;
}

function pluginMandates({ home }: HermesProfile) {
  const path = join(home, 'plugin-data/mandate/mandate.db');
  return readDatabase(path, (database) => approved.array().parse(database.prepare(APPROVED).all())) ?? [];
}

export function hermesJobs(env: Environment) {
  /** A badge may have a name that no Hermes profile could have, and which must not become part of a path. */
  const inProfile = <T>(name: string, read: (profile: HermesProfile) => T, otherwise: T): T =>
    PROFILE_NAME.test(name) ? read(profileAt(hermesRoot(env), name)) : otherwise;

  return {
    profiles: () => listProfiles(hermesRoot(env)).map(({ name }) => name),
    jobsOf: (name: string) => inProfile(name, jobsOf, []),
    watchJobs: (name: string, onChange: () => void, onLost: () => void) =>
      inProfile(name, (at) => (existsSync(at.home) ? watchJobs(at, onChange, onLost) : undefined), undefined),
    runSince: (name: string, jobId: string, since: number) =>
      inProfile(name, (profile) => runSince(profile, jobId, since), undefined),
    pastRuns: (name: string, jobId: string, most: number) =>
      inProfile(name, (profile) => cronHistory(profile, jobId, most), []),
    runsInTranscripts: (path: string, most: number) => transcriptHistory(path, most, homeOf(env)),
    pluginMandates: (name: string) => pluginMandates(profileAt(hermesRoot(env), name)),
  };
}
