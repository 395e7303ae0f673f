// Tells the founder what no single call shows. It wakes only for a run or a change to Hermes's jobs.
import { existsSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../engine/errors.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { plural } from '../../../engine/text/visible.ts';
import { hermesProfile } from './hermes-jobs.ts';
import type { WatchedJob } from './jobs.ts';
import { isSettled } from './learning.ts';
import { titleOf, type Parts } from './parts.ts';
import type { Run } from './runs.ts';
import { silenceOf } from './silence.ts';
import { discover } from './watching.ts';

/** Nothing says when a run has ended, so one that has been quiet this long is taken to have. */
export const QUIET_MS = 120_000;
/** Hermes writes jobs.json just before it records that a run has ended. */
export const GATHER_MS = 2000;

export class Lookout {
  readonly #parts: Parts;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #timers = new Map<string, () => void>();
  #unsubscribe?: () => void;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  start(): void {
    this.#unsubscribe = this.#parts.core.events.subscribe((event) => {
      if (event.type === 'receipt') this.#noteRefusal(event.receipt);
      else if (event.type === 'changed' && event.topic === 'badges')
        this.#later('badges', GATHER_MS, () => this.#followProfiles());
    });
    this.#followProfiles();
  }

  stop(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    for (const watcher of this.#watchers.values()) watcher.close();
    for (const cancel of this.#timers.values()) cancel();
  }

  onObserved(job: WatchedJob, run: Run): void {
    this.#parts.core.events.changed('mandate');
    if (run.kind !== 'live' || job.toldSettled || job.highestApproved > 0) return;
    this.#later(run.key, QUIET_MS, () => this.#tellIfSettled(job));
  }

  /** Puts off the earlier action of that name. */
  #later(name: string, delay: number, action: () => void): void {
    if (!this.#unsubscribe) return;
    this.#timers.get(name)?.();
    const fire = (): void => {
      this.#timers.delete(name);
      try {
        action();
      } catch (error) {
        console.error(`Watched jobs could not be looked at: ${messageOf(error)}`);
      }
    };
    this.#timers.set(name, this.#parts.core.clock.after(delay, fire));
  }

  /** A run whose calls were all stopped by halt or self-protection has still been in touch. */
  #noteRefusal({ job: named, profile, decision, code }: Receipt): void {
    if (!named || !profile || decision !== 'denied' || code === 'off_mandate') return;
    const { jobs, core } = this.#parts;
    const job = jobs.get(profile, named.id);
    if (job) jobs.update(job, { lastRefusedAt: core.clock.now() });
  }

  #followProfiles(): void {
    for (const { profile, remote } of this.#parts.core.badges.list()) {
      const home = remote ? undefined : hermesProfile(this.#parts, profile)?.home;
      if (!home || this.#watchers.has(profile) || !existsSync(home)) continue;
      try {
        this.#follow(profile, home);
        this.#look(profile);
      } catch (error) {
        console.error(`The cron jobs of ${profile} are not followed: ${messageOf(error)}`);
      }
    }
  }

  /** Until Hermes has made the profile's cron folder, its home is followed instead. */
  #follow(profile: string, home: string): void {
    const [folder, awaited] = existsSync(join(home, 'cron'))
      ? [join(home, 'cron'), 'jobs.json']
      : [home, 'cron'];
    const watcher = watch(folder, { persistent: false }, (_, name) => {
      if (name !== awaited) return;
      this.#later(`cron ${profile}`, GATHER_MS, () => {
        if (folder === home) this.#follow(profile, home);
        this.#look(profile);
      });
    });
    this.#watchers.get(profile)?.close();
    this.#watchers.set(
      profile,
      watcher.on('error', () => this.#watchers.delete(profile)),
    );
  }

  #look(profile: string): void {
    const { jobs, core } = this.#parts;
    discover(this.#parts, profile);
    const silent = jobs.list(profile).flatMap((job) => {
      const body = job.toldSilent ? undefined : silenceOf(this.#parts, job);
      return body ? [{ job, body }] : [];
    });
    for (const { job } of silent) jobs.update(job, { toldSilent: true });
    core.events.changed('mandate');
    const [first] = silent;
    if (!first) return;
    const title = `${silent.length === 1 ? titleOf(first.job) : plural(silent.length, 'job')} ran without Countersign`;
    core.events.emit({
      type: 'notice',
      title,
      body: first.body,
      route: { screen: 'mandates', id: first.job.key },
    });
    core.events.changed('status');
  }

  #tellIfSettled(job: WatchedJob): void {
    const { jobs, runs, core } = this.#parts;
    if (job.toldSettled || job.highestApproved > 0) return;
    const ended = runs.observed(job).filter(({ lastCallAt }) => core.clock.now() - lastCallAt >= QUIET_MS);
    if (!isSettled(this.#parts, job, ended)) return;
    jobs.update(job, { toldSettled: true });
    core.events.emit({
      type: 'notice',
      title: `${titleOf(job)} is ready for a mandate`,
      body: `After ${plural(ended.length, 'run')}, it has stopped doing anything new.`,
      route: { screen: 'mandates', id: job.key },
    });
  }
}
