// Tells the founder what no single call shows: that a job ran without the gate, or is ready for a mandate.
// It does no polling. It wakes for a run, a new badge, or a change to the host's list of jobs.
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Events } from '../../gate/events.ts';
import type { Clock } from '../../system/clock.ts';
import type { JobHost } from './job-host.ts';
import { titleOf, type Jobs, type WatchedJob } from './jobs.ts';
import type { Learner } from './learning.ts';
import type { JobRun } from './runs.ts';
import type { JobWatcher } from './watching.ts';

/** Nothing says when a run has ended, so one that has been quiet this long is taken to have. */
export const QUIET_MS = 2 * MINUTE;
/** A host writes its list of jobs just before it records that a run has ended, so the list is read this much later. */
export const GATHER_MS = 2 * SECOND;

export function createJobMonitor(
  jobs: Jobs,
  watcher: JobWatcher,
  learner: Learner,
  host: JobHost,
  { badges, events, clock }: { badges: Badges; events: Events; clock: Clock },
) {
  /** Both hold the functions that stop what they name. */
  const [watches, timers] = [new Map<string, () => void>(), new Map<string, () => void>()];
  let isRunning = false;

  /** Replaces the action of that name, if one is waiting. */
  function later(name: string, delay: number, action: () => void): void {
    if (!isRunning) return;
    timers.get(name)?.();
    const fire = (): void => {
      timers.delete(name);
      try {
        action();
      } catch (error) {
        console.error(`Watched jobs could not be looked at: ${messageOf(error)}`);
      }
    };
    timers.set(name, clock.after(delay, fire));
  }

  const tell = ({ key }: WatchedJob, title: string, body: string): void =>
    events.emit({ type: 'notice', title, body, route: { screen: 'mandates', id: key } });

  function checkProfile(profile: string): void {
    watcher.discover(profile);
    const silent = jobs.list(profile).flatMap((job) => {
      const body = job.toldSilent ? undefined : watcher.silenceOf(job);
      return body ? [{ job, body }] : [];
    });
    for (const { job } of silent) jobs.update(job, { toldSilent: true });
    events.changed('mandate');
    const [first] = silent;
    if (!first) return;
    const who = silent.length === 1 ? titleOf(first.job) : plural(silent.length, 'job');
    tell(first.job, `${who} ran without Countersign`, first.body);
    events.changed('status');
  }

  function watchProfiles(): void {
    for (const { profile, remote } of badges.list()) {
      if (remote || watches.has(profile)) continue;
      try {
        const onChange = (): void => later(`jobs ${profile}`, GATHER_MS, () => checkProfile(profile));
        const stop = host.watchJobs(profile, onChange, () => watches.delete(profile));
        if (!stop) continue;
        watches.set(profile, stop);
        checkProfile(profile);
      } catch (error) {
        console.error(`The cron jobs of ${profile} are not followed: ${messageOf(error)}`);
      }
    }
  }

  const maySettle = (job: WatchedJob): boolean => !job.toldSettled && job.highestApproved === 0;

  function tellIfSettled(job: WatchedJob): void {
    const runs = maySettle(job) && learner.settledAfter(job, clock.now() - QUIET_MS);
    if (!runs) return;
    jobs.update(job, { toldSettled: true });
    const body = `After ${plural(runs, 'run')}, it has stopped doing anything new.`;
    tell(job, `${titleOf(job)} is ready for a mandate`, body);
  }

  return {
    start(): void {
      isRunning = true;
      watchProfiles();
    },
    stop(): void {
      isRunning = false;
      for (const stop of [...watches.values(), ...timers.values()]) stop();
    },
    onBadgesChanged: () => later('badges', GATHER_MS, watchProfiles),
    onObserved(job: WatchedJob, run: JobRun): void {
      events.changed('mandate');
      if (run.kind === 'live' && maySettle(job)) later(run.key, QUIET_MS, () => tellIfSettled(job));
    },
  };
}
