import { clip, visible } from '../../../engine/text/visible.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { Settings } from '../../gate/store/settings.ts';
import type { Store } from '../../gate/store/store.ts';
import type { JobIdentity, MandateSettings, Mode, Pin } from '../../protocol/mandates.ts';

export interface Approval extends Pin {
  /** The job was enforced until this approval, so undoing it enforces the job again. */
  stoppedEnforcing?: true;
}

export interface WatchedJob extends JobIdentity {
  /** When it is absent, the `mode` setting decides. */
  mode?: Mode;
  /** When watching began. */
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
  /** Whether its host offered confinement with its latest shell command. Absent until that is known. */
  canConfine?: boolean;
  /** When a call of the job was last denied by anything but its mandate. */
  lastRefusedAt?: number;
  /** The founder has been told that the job is ready for a mandate. */
  toldSettled?: boolean;
  /** The founder has been told that its last run never called the gate. */
  toldSilent?: boolean;
}

export const JOBS_PER_PROFILE = 500;
const defaults: MandateSettings = {
  mode: 'observe',
  unattended_violation: 'block',
  interactive_violation: 'approve',
  observe_all_cron: true,
};

/** A key that sorts by `number`, under `parent`. */
export const numberedKey = (parent: string, number: number): string =>
  `${parent}/${String(number).padStart(10, '0')}`;

/** A job's name, made safe for a title, since an agent may have chosen it. */
export const titleOf = ({ name }: { name: string }): string => clip(visible(name), 60);

/** Every watched job, and the settings that hold for all of them. Jobs are kept in memory, as every call looks here. */
export class Jobs {
  readonly settings: Settings<MandateSettings>;
  readonly #stored: Collection<WatchedJob>;
  readonly #receipts: Receipts;
  #loaded?: Map<string, Map<string, WatchedJob>>;

  constructor(store: Store, receipts: Receipts) {
    this.#receipts = receipts;
    this.settings = new Settings(store, { collection: 'mandate-settings', document: '', defaults });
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

  /** The job with this id, or else the one that is awaited under this name. */
  match({ profile, id, name }: { profile: string; id: string; name?: string }): WatchedJob | undefined {
    return this.get(profile, id) ?? this.list(profile).find((job) => job.awaited && job.name === name);
  }

  /** Those of one profile, or all. */
  list(profile?: string): WatchedJob[] {
    const groups = profile === undefined ? [...this.#byProfile.values()] : [this.#byProfile.get(profile)];
    return groups.flatMap((jobs) => [...(jobs?.values() ?? [])]);
  }

  /** With no job, it is the mode that a new job would have. */
  modeOf(job?: WatchedJob): Mode {
    return job?.mode ?? this.settings.values.mode;
  }

  isFull(profile: string): boolean {
    return (this.#byProfile.get(profile)?.size ?? 0) >= JOBS_PER_PROFILE;
  }

  add(job: WatchedJob): void {
    const jobs = this.#byProfile.get(job.profile) ?? new Map<string, WatchedJob>();
    this.#stored.set(job.key, job);
    this.#byProfile.set(job.profile, jobs.set(job.id, job));
  }

  /** Stores first, so that a failed write changes nothing. */
  update(job: WatchedJob, change: Partial<Omit<WatchedJob, 'key' | 'profile'>>): void {
    this.#stored.set(job.key, { ...job, ...change });
    const jobs = this.#byProfile.get(job.profile);
    jobs?.delete(job.id);
    Object.assign(job, change);
    jobs?.set(job.id, job);
  }

  /** Writes the receipt of a change that a command is about to make. */
  recordChange(action: string, { profile, name, id }: WatchedJob, reason: string): void {
    this.#receipts.record(`mandate_${action}`, { reason, input: { profile, job: name, id } });
  }

  delete(job: WatchedJob): void {
    this.#stored.delete(job.key);
    this.#byProfile.get(job.profile)?.delete(job.id);
  }
}
