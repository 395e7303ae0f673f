import { randomBytes } from 'node:crypto';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { Mode } from './settings.ts';

/** Names a version, and the only text that may stand under that name. */
export interface Pin {
  version: number;
  sha256: string;
}

export interface Approval extends Pin {
  /** The job was enforced until this approval, so undoing it enforces the job again. */
  stoppedEnforcing?: true;
}

export interface WatchedJob {
  /** Ours, and never changes. What is stored about the job is filed under it. */
  key: string;
  profile: string;
  id: string;
  name: string;
  /** Known by name alone, until a job of that name calls. */
  awaited?: boolean;
  /** Absent for a job that Hermes runs, or that is not Hermes's. */
  inHermes?: 'disabled' | 'removed';
  /** Absent: the `mode` setting decides. */
  mode?: Mode;
  since: number;
  workdir?: string;
  /** As it was when watching began. The text has its secrets masked. */
  prompt?: { text: string; sha256: string };
  /** Oldest first. The last is the approved mandate, and undo takes it off. */
  approvals: Approval[];
  pending?: Pin;
  highestApproved: number;
  /** Runs seen by the gate, whether or not they are still kept. */
  runs: number;
  lastRunAt?: number;
  /** The last call that was refused before its mandate was asked. */
  lastRefusedAt?: number;
  toldSettled?: boolean;
  toldSilent?: boolean;
}

type NewJob = Pick<WatchedJob, 'profile' | 'id' | 'name' | 'awaited' | 'since' | 'workdir' | 'prompt'>;

export const JOBS_PER_PROFILE = 500;

/** A key that sorts by `number`, under `parent`. */
export const numberedKey = (parent: string, number: number): string =>
  `${parent}/${String(number).padStart(10, '0')}`;

/** Every job, held in memory once one is asked for. */
export class Jobs {
  readonly #stored: Collection<WatchedJob>;
  #loaded?: Map<string, Map<string, WatchedJob>>;
  /** For each profile that is full, the name of a job that there was no room for. */
  readonly turnedAway = new Map<string, string>();

  constructor(store: Store) {
    this.#stored = store.collection('mandate-jobs');
  }

  get #byProfile(): Map<string, Map<string, WatchedJob>> {
    return (this.#loaded ??= new Map(
      [...Map.groupBy(this.#stored.values(), ({ profile }) => profile)].map(([profile, jobs]) => [
        profile,
        new Map(jobs.map((job) => [job.id, job])),
      ]),
    ));
  }

  get(profile: string, id: string): WatchedJob | undefined {
    return this.#byProfile.get(profile)?.get(id);
  }

  /** Those of one profile, or all. */
  list(profile?: string): WatchedJob[] {
    const groups = profile === undefined ? [...this.#byProfile.values()] : [this.#byProfile.get(profile)];
    return groups.flatMap((jobs) => [...(jobs?.values() ?? [])]);
  }

  isFull(profile: string): boolean {
    return (this.#byProfile.get(profile)?.size ?? 0) >= JOBS_PER_PROFILE;
  }

  add(given: NewJob): WatchedJob {
    const jobs = this.#byProfile.get(given.profile) ?? new Map<string, WatchedJob>();
    const job = { ...given, key: randomBytes(8).toString('hex'), approvals: [], highestApproved: 0, runs: 0 };
    this.#stored.set(job.key, job);
    this.#byProfile.set(job.profile, jobs.set(job.id, job));
    return job;
  }

  /** Stores first, so that a failed write changes nothing. */
  update(job: WatchedJob, change: Partial<Omit<WatchedJob, 'key' | 'profile'>>): void {
    this.#stored.set(job.key, { ...job, ...change });
    const jobs = this.#byProfile.get(job.profile);
    jobs?.delete(job.id);
    Object.assign(job, change);
    jobs?.set(job.id, job);
  }

  delete(job: WatchedJob): void {
    this.#stored.delete(job.key);
    this.#byProfile.get(job.profile)?.delete(job.id);
    this.turnedAway.delete(job.profile);
  }
}
