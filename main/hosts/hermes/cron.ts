import { z } from 'zod';
import { parseObject } from '../../../engine/json.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';

const optionalText = z.string().optional().catch(undefined);

const cronJob = z
  .object({
    id: z.string(),
    name: optionalText,
    prompt: z.string().catch(''),
    schedule_display: optionalText,
    workdir: optionalText,
    script: optionalText,
    monitor_script: optionalText,
    monitor_url: optionalText,
    enabled: z.boolean().catch(true),
    next_run_at: optionalText,
  })
  .transform(({ schedule_display: schedule, monitor_script, monitor_url, ...job }) => ({
    ...job,
    name: job.name ?? job.id,
    schedule,
    /** Hermes runs its script, or else fetches a URL, on every tick. If nothing has changed, it starts no session. */
    monitor: monitor_script || monitor_url ? { script: monitor_script } : undefined,
  }));

export type CronJob = z.output<typeof cronJob> & { profile: string };

/** Entries that Hermes itself could not run are left out. */
export function readCronJobs(profile: HermesProfile): CronJob[] {
  const jobs = parseObject(readProfileFile(profile, 'cron/jobs.json') ?? '')?.jobs;
  const entries = Array.isArray(jobs) ? jobs : [];
  return entries
    .flatMap((entry) => cronJob.safeParse(entry).data ?? [])
    .map((job) => ({ ...job, profile: profile.name }));
}
