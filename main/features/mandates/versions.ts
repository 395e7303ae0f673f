// The versions of each job's mandate: one pending at most, and a stack of approved ones.
import type { Disk } from '../../../engine/effects/disk.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { compileMandate, type CompiledMandate } from '../../../engine/mandate/check.ts';
import { parseMandate, renderMandate } from '../../../engine/mandate/format.ts';
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { followingTerms, keepingTerms } from '../../../engine/mandate/terms.ts';
import { withoutWidening } from '../../../engine/mandate/widen.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { MandateVersion, Mode, Pin } from '../../protocol/mandates.ts';
import { pinText } from '../../protocol/wording/mandate-pin.ts';
import { numberedKey, titleOf, type Approval, type Jobs, type WatchedJob } from './jobs.ts';
import { termChanges } from './term-changes.ts';

type StoredVersion = Omit<MandateVersion, keyof Pin | 'mandate'>;

const APPROVALS_KEPT = 50;

export const staleRefusal = (): Refusal =>
  new Refusal('stale', 'The mandate has changed since you looked at it. Review it again.');

export const alteredRefusal = (job: WatchedJob): Refusal =>
  new Refusal('altered', `The mandate of ${titleOf(job)} no longer matches the SHA-256 that was approved.`);

/** What a job with no approved mandate is held to, when it is enforced: it allows nothing. */
export function emptyMandate({ name, workdir = '' }: WatchedJob): Mandate {
  const limits = { maxWritesPerRun: 0, maxScratchFilesPerRun: 0 };
  return { job: name, workdir, observedRuns: 0, historyRuns: 0, rules: [], ...limits };
}

export const pinOf = (pinned: Pin | undefined): Pin | undefined =>
  pinned && { version: pinned.version, sha256: pinned.sha256 };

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
  read(job: WatchedJob, pin: Pin | undefined): MandateVersion | undefined {
    const stored = pin && this.#stored.get(numberedKey(job.key, pin.version));
    if (!stored || sha256(stored.text) !== pin.sha256) return undefined;
    const reading = parseMandate(stored.text);
    return reading.ok
      ? { ...stored, version: pin.version, sha256: pin.sha256, mandate: reading.mandate }
      : undefined;
  }

  approved(job: WatchedJob): MandateVersion | undefined {
    return this.read(job, job.approvals.at(-1));
  }

  pending(job: WatchedJob): MandateVersion | undefined {
    return this.read(job, job.pending);
  }

  requireApproved(job: WatchedJob): MandateVersion {
    if (job.approvals.length === 0)
      throw new Refusal('no_mandate', `${titleOf(job)} has no approved mandate.`);
    const approved = this.approved(job);
    if (!approved) throw alteredRefusal(job);
    return approved;
  }

  /** `seenSha256` is of the text that the founder read, if they read one. */
  requirePending(job: WatchedJob, seenSha256?: string): MandateVersion {
    const [pending, name] = [this.pending(job), titleOf(job)];
    if (job.pending && !pending)
      throw new Refusal('altered', `The pending mandate of ${name} has been altered. Propose it again.`);
    if (!pending) throw new Refusal('nothing_pending', `${name} has no pending mandate. Propose one first.`);
    if (seenSha256 !== undefined && seenSha256 !== pending.sha256) throw staleRefusal();
    return pending;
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
    const { source, leftOut, dropped } = origin;
    const text = renderMandate(mandate);
    const reading = parseMandate(text);
    if (!reading.ok)
      throw new Refusal('invalid_mandate', `That mandate could not be used: ${reading.problems[0]?.message}`);
    if (text === this.approved(job)?.text) return this.discardPending(job);
    const pending = { version: job.highestApproved + 1, sha256: sha256(text) };
    this.#change(job, { pending }, () =>
      this.#stored.set(numberedKey(job.key, pending.version), { text, source, leftOut, dropped }),
    );
  }

  /** As `setPending`, for a mandate that was not made from an earlier version. It keeps the approved terms. */
  setFresh(job: WatchedJob, mandate: Mandate, origin: Omit<StoredVersion, 'text'>): void {
    this.setPending(job, keepingTerms(mandate, this.approved(job)?.mandate), origin);
  }

  discardPending(job: WatchedJob): void {
    this.#change(job, { pending: undefined });
  }

  /** Puts the pending version in force. Without `mode`, the job keeps the one that it has. */
  approve(job: WatchedJob, mode = this.#jobs.modeOf(job)): void {
    const { version, sha256, mandate } = this.requirePending(job);
    const approval: Approval = { version, sha256 };
    if (this.#jobs.modeOf(job) === 'enforce' && mode === 'observe') approval.stoppedEnforcing = true;
    const deed = `${pinText(approval)} of ${job.name} was approved, to ${mode}.`;
    const terms = mode === 'enforce' ? termChanges(this.approved(job)?.mandate, mandate) : [];
    this.#jobs.recordChange('approve', job, [deed, ...terms].join(' '));
    this.#change(job, {
      approvals: [...job.approvals, approval].slice(-APPROVALS_KEPT),
      highestApproved: Math.max(job.highestApproved, version),
      pending: undefined,
      mode,
    });
  }

  /**
   * The undone version becomes the pending one, so that approving redoes it. If another is pending, that one stays,
   * but loses what the undone version had widened, and the terms that it had changed.
   */
  undo(job: WatchedJob): void {
    const [draft, undone] = [this.pending(job), this.approved(job)];
    const pending = job.pending ?? pinOf(undone);
    const mode = modeAfterUndo(job) ?? job.mode;
    const earlier = job.approvals.at(-2);
    const outcome = `${earlier ? pinText(earlier) : 'no mandate'}, to ${mode ?? this.#jobs.modeOf()}`;
    this.#jobs.recordChange('undo', job, `${job.name} is back to ${outcome}.`);
    this.#change(job, { approvals: job.approvals.slice(0, -1), pending, mode });
    const previous = this.approved(job);
    if (!draft || !undone || !previous) return;
    const unwidened = withoutWidening(draft.mandate, undone.mandate, previous.mandate);
    const narrower = followingTerms(unwidened, undone.mandate, previous.mandate);
    if (renderMandate(narrower) !== draft.text) this.setPending(job, narrower, draft);
  }

  forget(job: WatchedJob): void {
    this.#stored.clear(`${job.key}/`);
  }

  /** Changes the job's pins, and drops each text that no pin names any more. */
  #change(job: WatchedJob, change: Partial<WatchedJob>, write?: () => void): void {
    const versionsOf = ({ approvals, pending }: WatchedJob): Set<number> =>
      new Set([...approvals, ...(pending ? [pending] : [])].map(({ version }) => version));
    const unpinned = versionsOf(job).difference(versionsOf({ ...job, ...change }));
    // If the transaction fails, the job in memory goes back too. Both keys are named so that an absent one is reset.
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
