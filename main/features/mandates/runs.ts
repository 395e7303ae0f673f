// Each job's recent runs: what they have spent, and the calls that a proposal is learned from.
import { SECOND } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import type { CallFootprint } from '../../../engine/mandate/footprint.ts';
import type { WatchedObservation } from '../../../engine/mandate/learn-programs.ts';
import type { Sighting } from '../../../engine/mandate/program-use.ts';
import { newRun, refund, restoreRun, saveRun, spend } from '../../../engine/mandate/run.ts';
import type { RunCharge, RunState, SavedRunState } from '../../../engine/mandate/run.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { Clock } from '../../system/clock.ts';
import { numberedKey, type WatchedJob } from './jobs.ts';

export interface JobRun {
  key: string;
  id: string;
  /** A scoped `chat` has a budget, but is never learned from. */
  kind: 'live' | 'history' | 'chat';
  startedAt: number;
  lastCallAt: number;
  /** How many calls and effects have been observed. Past `ROOM_IN_A_RUN`, no more are. */
  size: number;
  /** The founder has been notified about this run, which happens once at most. */
  notified?: boolean;
  /** How many of its commands have been watched, and whether any of them went through the proxy. */
  watchedCalls?: number;
  hasHosts?: boolean;
  state: RunState;
}

type StoredCall = CallFootprint & { sighting?: Sighting };
type StoredRun = Omit<JobRun, 'state'> & { state: SavedRunState };

/** A job keeps this many runs of each kind, so that chats cannot push out the runs that it learns from. */
export const RUNS_KEPT = 20;
export const ROOM_IN_A_RUN = 3000;

export const chatRunId = (session: string): string => `chat ${session}`;

/** Most calls only read, and their charge is not worth a write to the store. */
const changesRun = ({ writes, ships, folders, earlierFolders }: RunCharge): boolean =>
  writes > 0 || ships !== undefined || folders.join('\0') !== earlierFolders.join('\0');

export class Runs {
  /** One entry for each call that may still run. Its run is kept, because a recheck asks what that run has created. */
  readonly reservations = new Set<{ run: JobRun }>();
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #stored: Collection<StoredRun>;
  readonly #footprints: Collection<StoredCall[]>;
  readonly #byJob = new WeakMap<WatchedJob, Map<string, JobRun>>();
  /** Observations are stored a second later, off the call's path. Losing some can only make a proposal narrower. */
  readonly #unwritten = new Map<JobRun, { job: WatchedJob; footprints: StoredCall[]; key?: string }>();
  readonly #erasures = new WeakMap<JobRun, number>();
  readonly #onObserved: (job: WatchedJob, run: JobRun) => void;
  #cancelFlush?: () => void;

  constructor(store: Store, clock: Clock, onObserved: (job: WatchedJob, run: JobRun) => void) {
    this.#store = store;
    this.#clock = clock;
    this.#stored = store.collection('mandate-runs');
    this.#footprints = store.collection('mandate-observations');
    this.#onObserved = onObserved;
  }

  #of(job: WatchedJob): Map<string, JobRun> {
    let runs = this.#byJob.get(job);
    if (!runs) {
      const stored = this.#stored.values(`${job.key}/`);
      runs = new Map(stored.map((run) => [run.id, { ...run, state: restoreRun(run.state) }]));
      this.#byJob.set(job, runs);
    }
    return runs;
  }

  get(job: WatchedJob, id: string): JobRun | undefined {
    return this.#of(job).get(id);
  }

  /** Those that can be learned from, oldest first. */
  observed(job: WatchedJob): JobRun[] {
    const runs = [...this.#of(job).values()].filter(({ size }) => size > 0);
    return runs.sort((first, second) => first.startedAt - second.startedAt);
  }

  /** Replaces a run with the same id. */
  begin(job: WatchedJob, facts: Pick<JobRun, 'id' | 'kind' | 'startedAt'>, workdir: string): JobRun {
    const runs = this.#of(job);
    const numbers = [...runs.values()].map(({ key }) => Number(key.slice(job.key.length + 1)));
    const key = numberedKey(job.key, Math.max(0, ...numbers) + 1);
    const run: JobRun = { ...facts, key, lastCallAt: facts.startedAt, size: 0, state: newRun(workdir) };
    const earlier = runs.get(run.id);
    if (earlier) this.#drop(job, earlier);
    const alike = [...runs.values()].filter(({ kind }) => kind === run.kind);
    alike.sort((first, second) => second.lastCallAt - first.lastCallAt);
    const inUse = new Set([...this.reservations].map((reservation) => reservation.run));
    for (const old of alike.slice(RUNS_KEPT - 1)) if (!inUse.has(old)) this.#drop(job, old);
    this.save(run);
    runs.set(run.id, run);
    return run;
  }

  save(run: JobRun): void {
    this.#stored.set(run.key, { ...run, state: saveRun(run.state) });
  }

  /** It is stored at once, so that a restart gives no budget back. */
  spend(run: JobRun, charge: RunCharge): void {
    spend(run.state, charge);
    if (changesRun(charge)) this.save(run);
  }

  refund(job: WatchedJob, run: JobRun, charge: RunCharge): void {
    refund(run.state, charge);
    if (changesRun(charge) && this.#isKept(job, run)) this.save(run);
  }

  /** While a call waits, its job may be forgotten or its chat scoped anew. Its run must not be stored again then. */
  #isKept(job: WatchedJob, run: JobRun): boolean {
    return this.get(job, run.id) === run;
  }

  /** If the call is kept, it gives the function that adds what its programs were later seen to touch. */
  observe(
    job: WatchedJob,
    run: JobRun,
    footprint: CallFootprint,
  ): ((sighting: Sighting) => void) | undefined {
    if (run.size >= ROOM_IN_A_RUN || !this.#isKept(job, run)) return undefined;
    run.size += 1 + footprint.files.length + footprint.requests.length + footprint.commands.length;
    const batch = this.#unwritten.get(run) ?? { job, footprints: [] };
    const call: StoredCall = { ...footprint };
    batch.footprints.push(call);
    this.#unwritten.set(run, batch);
    this.#cancelFlush ??= this.#clock.after(SECOND, () => this.flush());
    const erasures = this.#erasures.get(run);
    return (sighting) => {
      call.sighting = sighting;
      // A run that has been erased or dropped meanwhile must not come back.
      if (!batch.key || !this.#isKept(job, run) || this.#erasures.get(run) !== erasures) return;
      this.#footprints.set(batch.key, batch.footprints);
      this.save(run);
    };
  }

  observations(job: WatchedJob, runs = this.observed(job)): WatchedObservation[] {
    this.flush();
    return runs.flatMap(({ key, kind }) =>
      this.#footprints
        .values(`${key}/`)
        .flat()
        .map(({ sighting, ...footprint }) => ({
          run: key,
          footprint,
          sighting,
          fromHistory: kind === 'history',
        })),
    );
  }

  flush(): void {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    const batches = [...this.#unwritten];
    if (batches.length === 0) return;
    try {
      this.#store.transaction(() => {
        for (const [run, { footprints }] of batches) {
          this.#footprints.set(numberedKey(run.key, run.size), footprints);
          this.save(run);
        }
      });
    } catch (error) {
      return console.error(`What jobs did could not be stored: ${messageOf(error)}`);
    }
    this.#unwritten.clear();
    for (const [run, batch] of batches) batch.key = numberedKey(run.key, run.size);
    for (const [run, { job }] of batches) this.#onObserved(job, run);
  }

  /** Deletes a run's observations, and keeps what it has spent. */
  unlearn(run: JobRun): void {
    this.#footprints.clear(`${run.key}/`);
    this.#unwritten.delete(run);
    this.#erasures.set(run, (this.#erasures.get(run) ?? 0) + 1);
    run.size = 0;
    this.save(run);
  }

  /** A chat that is scoped anew starts with a whole budget. */
  dropChat(job: WatchedJob, session: string): void {
    const run = this.get(job, chatRunId(session));
    if (run?.kind === 'chat') this.#drop(job, run);
  }

  forget(job: WatchedJob): void {
    for (const run of this.#of(job).values()) this.#drop(job, run);
  }

  #drop(job: WatchedJob, run: JobRun): void {
    this.#footprints.clear(`${run.key}/`);
    this.#stored.delete(run.key);
    this.#unwritten.delete(run);
    this.#of(job).delete(run.id);
  }
}
