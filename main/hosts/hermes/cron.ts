import { z } from 'zod';
import { parseObject } from '../../../engine/json.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';

const optionalText = z.string().optional().catch(undefined);

const cronJob = z.object({
  id: z.string(),
  name: optionalText,
  prompt: optionalText,
  schedule_display: optionalText,
  workdir: optionalText,
  script: optionalText,
  monitor_script: optionalText,
  monitor_url: optionalText,
  enabled: z.boolean().catch(true),
});

export interface CronJob {
  profile: string;
  id: string;
  name: string;
  prompt: string;
  schedule?: string;
  workdir?: string;
  /** A script runs outside every hook. */
  script?: string;
  /**
   * What Hermes runs or fetches on every tick, outside every hook. If its output has not changed, the tick ends
   * with no session.
   */
  monitor?: { script: string } | { url: string };
  enabled: boolean;
}

/** Entries that Hermes itself could not run are left out. */
export function readCronJobs(profile: HermesProfile): CronJob[] {
  const jobs = parseObject(readProfileFile(profile, 'cron/jobs.json') ?? '')?.jobs;
  return (Array.isArray(jobs) ? jobs : []).flatMap((entry) => {
    const { data } = cronJob.safeParse(entry);
    if (!data) return [];
    const { name, prompt = '', schedule_display: schedule, monitor_script, monitor_url, ...rest } = data;
    const monitor = monitor_script
      ? { script: monitor_script }
      : monitor_url
        ? { url: monitor_url }
        : undefined;
    return [{ ...rest, profile: profile.name, name: name ?? data.id, prompt, schedule, monitor }];
  });
}
