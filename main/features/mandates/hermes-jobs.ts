// Hermes's own list of cron jobs, and keeping watched jobs in step with it.
import { join } from 'node:path';
import { parseObject } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { readCronJobs, type CronJob } from '../../hosts/hermes/cron.ts';
import { hermesRoot, PROFILE_NAME, profileAt, type HermesProfile } from '../../hosts/hermes/home.ts';
import { readProfileFile } from '../../hosts/hermes/profile-files.ts';
import type { WatchedJob } from './jobs.ts';
import type { Parts } from './parts.ts';

const JOBS_FILE = 'cron/jobs.json';

export const storedName = (name: string): string => clip(redactText(name), 256);

/** Undefined for a badge whose name no Hermes profile could have. */
export const hermesProfile = ({ core }: Parts, name: string): HermesProfile | undefined =>
  PROFILE_NAME.test(name) ? profileAt(hermesRoot(core.env), name) : undefined;

/** Undefined when the list cannot be read, which is not the same as a list with no jobs. */
function readJobList(parts: Parts, name: string): CronJob[] | undefined {
  const { disk } = parts;
  const profile = hermesProfile(parts, name);
  if (!profile) return [];
  try {
    const jobs = readCronJobs(profile);
    if (jobs.length > 0 || !disk.locate(disk.spell(join(profile.home, JOBS_FILE))).kind) return jobs;
    return Array.isArray(parseObject(readProfileFile(profile, JOBS_FILE) ?? '')?.jobs) ? [] : undefined;
  } catch {
    return undefined;
  }
}

/** Hermes cannot run what nobody can read, and one profile's file must not stop the others. */
export const cronJobsOf = (parts: Parts, profile: string): CronJob[] => readJobList(parts, profile) ?? [];

export const cronJobOf = (parts: Parts, job: Pick<WatchedJob, 'profile' | 'id'>): CronJob | undefined =>
  cronJobsOf(parts, job.profile).find(({ id }) => id === job.id);

/** Gives a profile's watched jobs the name and the state that they have in Hermes. Returns Hermes's jobs. */
export function followHermes(parts: Parts, profile: string): CronJob[] {
  const listed = readJobList(parts, profile);
  if (!listed) return [];
  const byId = new Map(listed.map((cron) => [cron.id, cron]));
  for (const job of parts.jobs.list(profile)) {
    const cron = byId.get(job.id);
    // Only a job that was found in Hermes has a prompt. Others, such as Claude Code's, were never there.
    if (job.awaited || (!cron && !job.prompt)) continue;
    const name = !cron?.name || cron.name === job.name ? job.name : storedName(cron.name);
    const inHermes = !cron ? 'removed' : cron.enabled ? undefined : 'disabled';
    if (name === job.name && inHermes === job.inHermes) continue;
    parts.jobs.update(job, { name, inHermes });
    parts.core.events.changed('mandate');
  }
  return listed;
}
