// How a job comes to be watched, and how it is kept in step with its host.
import { randomBytes } from 'node:crypto';
import type { Disk } from '../../../engine/effects/disk.ts';
import { realPath } from '../../../engine/effects/paths.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { LONGEST_PROMPT } from '../../../engine/mandate/prompt.ts';
import { ago } from '../../../engine/text/ago.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Events } from '../../gate/events.ts';
import type { Clock } from '../../system/clock.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { JobHost, ScheduledJob } from './job-host.ts';
import { JOBS_PER_PROFILE, titleOf, type WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';

/** A job that a host, a call or a command has named, and that is not watched yet. */
type DiscoveredJob = Pick<WatchedJob, 'profile' | 'id' | 'name' | 'awaited' | 'workdir'> & {
  prompt?: string;
};
export type FoundJob = DiscoveredJob | WatchedJob;
export type JobWatcher = ReturnType<typeof createJobWatcher>;

export const isWatched = (job: FoundJob): job is WatchedJob => 'key' in job;

export const pinOfPrompt = (prompt: string): NonNullable<WatchedJob['prompt']> => ({
  text: redactText(prompt.slice(0, LONGEST_PROMPT)),
  sha256: sha256(prompt),
});

const storedName = (name: string): string => clip(redactText(name), 256);

export function createJobWatcher(
  { jobs, versions, runs, inbox, scopes }: JobRecords,
  host: JobHost,
  { badges, events, clock, disk }: { badges: Badges; events: Events; clock: Clock; disk: Disk },
) {
  /** For each profile that is full, a sentence about the first job that there was no room for. */
  const overflows = new Map<string, string>();
  const badgeOf = (profile: string) => badges.list().find((badge) => badge.profile === profile);

  function forget(job: WatchedJob): void {
    for (const filed of [scopes, inbox, runs, versions]) filed.forget(job);
    jobs.delete(job);
    overflows.delete(job.profile);
  }

  /** A host removes a one-off job when it is done. The oldest that has no mandate or drift gives up its place. */
  const spareJob = (profile: string): WatchedJob | undefined =>
    jobs
      .list(profile)
      .filter((job) => job.inHermes === 'removed' && job.highestApproved === 0 && !job.pending)
      .sort((first, second) => first.since - second.since)
      .find((job) => inbox.of(job).length === 0);

  function turnAway({ profile, name }: FoundJob): undefined {
    if (overflows.has(profile)) return;
    const body =
      `${profile} has ${JOBS_PER_PROFILE} watched jobs, which is the limit, so ${titleOf({ name: storedName(name) })} ` +
      'and any other new job are not watched. Forget some jobs to make room.';
    overflows.set(profile, body);
    events.emit({ type: 'notice', title: 'A job is not watched', body, route: { screen: 'mandates' } });
    events.changed('mandate', 'status');
  }

  /** The job as `watch` would leave it, or undefined if its profile has no room. It stores nothing. */
  function preview(found: FoundJob): WatchedJob | undefined {
    if (isWatched(found)) return found;
    const { profile, id, name, awaited, prompt, workdir } = found;
    const known = jobs.match(found);
    if (known && (!known.awaited || awaited)) return known;
    if (!known && jobs.isFull(profile) && !spareJob(profile)) return undefined;
    const fresh = {
      key: randomBytes(8).toString('hex'),
      profile,
      name: storedName(name),
      since: clock.now(),
    };
    return {
      ...(known ?? { ...fresh, approvals: [], highestApproved: 0, runs: 0 }),
      id,
      awaited,
      prompt: prompt === undefined ? undefined : pinOfPrompt(prompt),
      workdir: known?.workdir ?? (workdir && realPath(workdir, disk)),
    };
  }

  /** Starts watching, which pins the prompt and the workdir. Undefined when the profile has too many jobs. */
  function watch(found: FoundJob): WatchedJob | undefined {
    const [known, job] = [jobs.match(found), preview(found)];
    if (!job) return turnAway(found);
    if (job === known) return job;
    const spare = !known && jobs.isFull(job.profile) && spareJob(job.profile);
    if (spare) forget(spare);
    if (known) jobs.update(known, job);
    else jobs.add(job);
    events.changed('mandate');
    return known ?? job;
  }

  /** Gives a profile's watched jobs the name and the state that they have in the host, and returns the host's jobs. */
  function followHost(profile: string): ScheduledJob[] {
    const listed = host.jobsOf(profile);
    if (!listed) return [];
    const byId = new Map(listed.map((scheduled) => [scheduled.id, scheduled]));
    for (const job of jobs.list(profile)) {
      const scheduled = byId.get(job.id);
      // Only a job that was found in the host's list has a prompt. The others were never there, so are not removed.
      if (job.awaited || (!scheduled && !job.prompt)) continue;
      const name = !scheduled?.name || scheduled.name === job.name ? job.name : storedName(scheduled.name);
      const inHermes = !scheduled ? 'removed' : scheduled.enabled ? undefined : 'disabled';
      if (name === job.name && inHermes === job.inHermes) continue;
      jobs.update(job, { name, inHermes });
      events.changed('mandate');
    }
    return listed;
  }

  return {
    badgeOf,
    forget,
    preview,
    watch,
    followHost,
    /** Watches the scheduled jobs of one governed profile, or of all: every job, or only those asked for by name. */
    discover(only?: string): void {
      for (const { profile, remote } of badges.list()) {
        if (remote || (only ?? profile) !== profile) continue;
        for (const job of followHost(profile))
          if (jobs.settings.values.observe_all_cron || jobs.match(job)) watch(job);
      }
    },
    overflowsOf: (only?: string): string[] =>
      [...overflows].flatMap(([profile, text]) => ((only ?? profile) === profile ? [text] : [])),
    /** A sentence, if the host has run the job since the gate last heard from it. */
    silenceOf(job: WatchedJob): string | undefined {
      if (job.awaited || badgeOf(job.profile)?.remote) return undefined;
      const heardAt = Math.max(job.since, job.lastRunAt ?? 0, job.lastRefusedAt ?? 0);
      // The host may be writing to its records. They are read again when they next change.
      const ranAt = orUndefined(() => host.runSince(job.profile, job.id, heardAt));
      if (ranAt === undefined) return undefined;
      return (
        `Hermes ran ${titleOf(job)} (${job.profile}) ${ago(clock.now() - ranAt)}, and the run never contacted ` +
        'Countersign: the plugin was not loaded, the app was not running, or the job is a script.'
      );
    },
  };
}
