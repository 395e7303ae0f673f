// Drift: the calls that were outside a job's mandate.
import { check, type CompiledMandate } from '../../../engine/mandate/check.ts';
import type { CallFootprint } from '../../../engine/mandate/footprint.ts';
import { isAllowedToPrograms } from '../../../engine/mandate/sandbox-violations.ts';
import type { Violation } from '../../../engine/mandate/violation.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { DriftFacts } from '../../protocol/mandates.ts';
import { numberedKey, type WatchedJob } from './jobs.ts';

export interface Drift extends DriftFacts {
  /** The job's key. */
  job: string;
  /** The call's footprint, under the name that it has in the store. */
  shape: CallFootprint;
  violations: Violation[];
  read?: boolean;
  dismissed?: boolean;
}

export const DRIFT_PER_JOB = 200;
/** So that one run cannot push every other's drift out. Its receipts still hold every call. */
export const DRIFT_PER_RUN = 50;

/** The same for a call that a run repeats. */
const gist = ({ shape, violations }: Pick<Drift, 'shape' | 'violations'>): string =>
  [shape.summary, shape.exact?.digest, ...violations.map(({ message }) => message)].join('\n');

/** Whether a mandate has none of the objections that made this call drift. */
export function resolves(compiled: CompiledMandate, { shape, violations }: Drift): boolean {
  const { mandate } = compiled;
  // The allowance for scratch files may have been used up when the call was made.
  const strict = { ...compiled, mandate: { ...mandate, maxScratchFilesPerRun: 0 } };
  const remaining = new Set(check(strict, shape, undefined, mandate.confine).map(({ cause }) => cause));
  return violations.every((violation) => {
    const { cause, exactly } = violation;
    const isAllowed = isAllowedToPrograms(compiled, violation);
    if (isAllowed !== undefined) return isAllowed;
    // No rule lets a job run its own script, but confinement does.
    if (cause.startsWith('runs ')) return mandate.confine && !remaining.has(cause);
    if (!exactly || 'family' in exactly) return exactly !== undefined && !remaining.has(cause);
    return (
      (mandate.maxWritesPerRun ?? Infinity) >= exactly.maxWritesPerRun &&
      (mandate.maxDeletesPerRun ?? Infinity) >= (exactly.maxDeletesPerRun ?? 0)
    );
  });
}

export class Inbox {
  readonly #store: Store;
  readonly #stored: Collection<Drift>;
  #loaded?: Map<string, Drift[]>;
  #lastId?: number;

  constructor(store: Store) {
    this.#store = store;
    this.#stored = store.collection('mandate-drift');
  }

  get #byJob(): Map<string, Drift[]> {
    return (this.#loaded ??= Map.groupBy(this.#stored.values(), ({ job }) => job));
  }

  /** Oldest first. */
  of(job: WatchedJob): Drift[] {
    return this.#byJob.get(job.key) ?? [];
  }

  /** Returns whether anything changed. */
  add(given: Omit<Drift, 'id' | 'times'>): boolean {
    const kept = this.#byJob.get(given.job) ?? [];
    const ofRun = kept.filter(({ run }) => run === given.run);
    const wanted = gist(given);
    const same = ofRun.find((drift) => drift.action === given.action && gist(drift) === wanted);
    if (same) this.update([same], { times: same.times + 1 });
    if (same || ofRun.length >= DRIFT_PER_RUN) return same !== undefined;

    this.#lastId ??= [...this.#byJob.values()].flat().reduce((last, { id }) => Math.max(last, id), 0);
    const drift = { ...given, id: ++this.#lastId, times: 1 };
    this.#stored.set(numberedKey(drift.job, drift.id), drift);
    this.#byJob.set(drift.job, kept);
    if (kept.push(drift) > DRIFT_PER_JOB) {
      const dismissed = kept.findIndex((old) => old.dismissed);
      for (const old of kept.splice(Math.max(0, dismissed), 1))
        this.#stored.delete(numberedKey(old.job, old.id));
    }
    return true;
  }

  update(drifts: Drift[], change: Partial<Pick<Drift, 'times' | 'read' | 'dismissed'>>): void {
    this.#store.transaction(() => {
      for (const drift of drifts) this.#stored.set(numberedKey(drift.job, drift.id), { ...drift, ...change });
    });
    for (const drift of drifts) Object.assign(drift, change);
  }

  remove(job: WatchedJob, isUnwanted: (drift: Drift) => boolean): void {
    for (const { id } of this.of(job).filter(isUnwanted)) this.#stored.delete(numberedKey(job.key, id));
    const kept = this.of(job).filter((drift) => !isUnwanted(drift));
    this.#byJob.set(job.key, kept);
  }

  forget(job: WatchedJob): void {
    this.#stored.clear(`${job.key}/`);
    this.#byJob.delete(job.key);
  }
}
