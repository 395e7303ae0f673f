// The versions of each job's mandate: one pending at most, and a stack of approved ones.
import type { Disk } from '../../../engine/effects/disk.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { compileMandate, type CompiledMandate } from '../../../engine/mandate/check.ts';
import { parseMandate, renderMandate } from '../../../engine/mandate/format.ts';
import type { Mandate, Rule } from '../../../engine/mandate/mandate.ts';
import { withoutWidening } from '../../../engine/mandate/widen.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import { numberedKey, type Approval, type Jobs, type Pin, type WatchedJob } from './jobs.ts';
import type { Mode } from './settings.ts';

interface StoredVersion {
  text: string;
  source: 'proposed' | 'edited' | 'widened' | 'imported';
  /** What the job was seen to do and this version would block. */
  leftOut?: string[];
  /** The rules that the founder dropped while making this version, so that they can be put back. */
  dropped?: Rule[];
}

export interface Version extends Pin, StoredVersion {
  mandate: Mandate;
}

const APPROVALS_KEPT = 50;

export const pinText = ({ version, sha256: hash }: Pin): string => `v${version} sha256:${hash.slice(0, 12)}`;

/** What a job with no approved mandate is held to, when it is enforced: it allows nothing. */
export function emptyMandate({ name, workdir = '' }: WatchedJob): Mandate {
  const limits = { maxWritesPerRun: 0, maxScratchFilesPerRun: 0 };
  return { job: name, workdir, observedRuns: 0, historyRuns: 0, rules: [], ...limits };
}

export const pinOf = (approval: Approval | undefined): Pin | undefined =>
  approval && { version: approval.version, sha256: approval.sha256 };

/** The mode that undoing the last approval gives a job. Undefined when its mode stays. */
export function modeAfterUndo({ approvals }: WatchedJob): Mode | undefined {
  if (approvals.length <= 1) return 'observe';
  return approvals.at(-1)?.stoppedEnforcing ? 'enforce' : undefined;
}

export class Versions {
  readonly #store: Store;
  readonly #stored: Collection<StoredVersion>;
  readonly #jobs: Jobs;
  readonly #disk: Disk;
  readonly #inForce = new WeakMap<WatchedJob, { pin?: Pin; workdir?: string; compiled: CompiledMandate }>();

  constructor(store: Store, jobs: Jobs, disk: Disk) {
    this.#store = store;
    this.#stored = store.collection('mandate-versions');
    this.#jobs = jobs;
    this.#disk = disk;
  }

  /** Undefined when there is no pin, or the stored text is not the pinned one. */
  read(job: WatchedJob, pin: Pin | undefined): Version | undefined {
    const stored = pin && this.#stored.get(numberedKey(job.key, pin.version));
    if (!stored || sha256(stored.text) !== pin.sha256) return undefined;
    const reading = parseMandate(stored.text);
    return reading.ok
      ? { ...stored, version: pin.version, sha256: pin.sha256, mandate: reading.mandate }
      : undefined;
  }

  approved(job: WatchedJob): Version | undefined {
    return this.read(job, job.approvals.at(-1));
  }

  pending(job: WatchedJob): Version | undefined {
    return this.read(job, job.pending);
  }

  compile(job: WatchedJob, mandate: Mandate): CompiledMandate {
    return compileMandate(mandate, this.#disk, job.workdir);
  }

  /** What the job's calls are checked against. Undefined when the approved text has been changed. */
  inForce(job: WatchedJob): CompiledMandate | undefined {
    const pin = job.approvals.at(-1);
    const known = this.#inForce.get(job);
    if (known && known.pin === pin && known.workdir === job.workdir) return known.compiled;
    const mandate = pin ? this.read(job, pin)?.mandate : emptyMandate(job);
    if (!mandate) return undefined;
    const compiled = this.compile(job, mandate);
    this.#inForce.set(job, { pin, workdir: job.workdir, compiled });
    return compiled;
  }

  /** Replaces the pending version. A mandate that is the approved one already leaves none. */
  setPending(job: WatchedJob, mandate: Mandate, origin: Omit<StoredVersion, 'text'>): void {
    const text = renderMandate(mandate);
    const reading = parseMandate(text);
    if (!reading.ok)
      throw new Refusal('invalid_mandate', `That mandate could not be used: ${reading.problems[0]?.message}`);
    if (text === this.approved(job)?.text) return this.discardPending(job);
    const pending = { version: job.highestApproved + 1, sha256: sha256(text) };
    this.#change(job, { pending }, () =>
      this.#stored.set(numberedKey(job.key, pending.version), { text, ...origin }),
    );
  }

  discardPending(job: WatchedJob): void {
    this.#change(job, { pending: undefined });
  }

  approve(job: WatchedJob, { version, sha256: hash }: Pin, from: Mode, mode: Mode): void {
    const approval: Approval = { version, sha256: hash };
    if (from === 'enforce' && mode === 'observe') approval.stoppedEnforcing = true;
    this.#change(job, {
      approvals: [...job.approvals, approval].slice(-APPROVALS_KEPT),
      highestApproved: Math.max(job.highestApproved, version),
      pending: undefined,
      mode,
    });
  }

  /**
   * The undone version becomes the pending one, so that approving redoes it. If another is pending, that one stays,
   * but loses what the undone version had widened.
   */
  undo(job: WatchedJob): void {
    const [draft, undone] = [this.pending(job), this.approved(job)];
    const pending = job.pending ?? (undone && pinOf(undone));
    const mode = modeAfterUndo(job) ?? job.mode;
    this.#change(job, { approvals: job.approvals.slice(0, -1), pending, mode });
    const previous = this.approved(job);
    if (!draft || !undone || !previous) return;
    const { source, leftOut, dropped } = draft;
    const narrower = withoutWidening(draft.mandate, undone.mandate, previous.mandate);
    if (renderMandate(narrower) !== draft.text) this.setPending(job, narrower, { source, leftOut, dropped });
  }

  forget(job: WatchedJob): void {
    this.#stored.clear(`${job.key}/`);
  }

  /** Changes the job's pins, and drops each text that no pin names any more. */
  #change(job: WatchedJob, change: Partial<WatchedJob>, write?: () => void): void {
    const versionsOf = ({ approvals, pending }: WatchedJob): Set<number> =>
      new Set([...approvals, ...(pending ? [pending] : [])].map(({ version }) => version));
    const unpinned = versionsOf(job).difference(versionsOf({ ...job, ...change }));
    const before = { ...job, pending: job.pending, mode: job.mode };
    try {
      this.#store.durably(() =>
        this.#store.transaction(() => {
          write?.();
          for (const version of unpinned) this.#stored.delete(numberedKey(job.key, version));
          this.#jobs.update(job, change);
        }),
      );
    } catch (error) {
      Object.assign(job, before);
      throw error;
    }
  }
}
