// Each job's recent runs: what they have spent, and the calls that a proposal is learned from.
import { messageOf } from '../../../engine/errors.ts';
import { newRun, spend, type RunState } from '../../../engine/mandate/run.ts';
import type { Observation, Shape } from '../../../engine/mandate/footprint.ts';
import type { Clock } from '../../system/clock.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import { numberedKey, type WatchedJob } from './jobs.ts';

interface RunFacts {
  key: string;
  id: string;
  /** A scoped `chat` has a budget, but is never learned from. */
  kind: 'live' | 'history' | 'chat';
  startedAt: number;
  lastCallAt: number;
  /** Calls and their effects observed, which `ROOM_IN_A_RUN` bounds. */
  size: number;
  /** The founder has had this run's one notification. */
  notified?: boolean;
}

export interface Run extends RunFacts {
  state: RunState;
}

interface StoredRun extends RunFacts {
  state: Omit<RunState, 'changed' | 'created'> & { changed: string[]; created: string[] };
}

/** Of each kind. */
export const RUNS_KEPT = 20;
export const ROOM_IN_A_RUN = 3000;
const FLUSH_MS = 1000;

export const chatRunId = (session: string): string => `chat ${session}`;

export class Runs {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #stored: Collection<StoredRun>;
  readonly #shapes: Collection<Shape[]>;
  readonly #byJob = new WeakMap<WatchedJob, Map<string, Run>>();
  /** Observations wait here, off the path of the call. Losing some can only make a proposal narrower. */
  readonly #unwritten = new Map<Run, { job: WatchedJob; shapes: Shape[] }>();
  readonly #onObserved: (job: WatchedJob, run: Run) => void;
  #cancelFlush?: () => void;

  constructor(store: Store, clock: Clock, onObserved: (job: WatchedJob, run: Run) => void) {
    this.#store = store;
    this.#clock = clock;
    this.#stored = store.collection('mandate-runs');
    this.#shapes = store.collection('mandate-observations');
    this.#onObserved = onObserved;
  }

  #of(job: WatchedJob): Map<string, Run> {
    let runs = this.#byJob.get(job);
    if (!runs) {
      const revive = ({ state, ...facts }: StoredRun): [string, Run] => [
        facts.id,
        { ...facts, state: { ...state, changed: new Set(state.changed), created: new Set(state.created) } },
      ];
      this.#byJob.set(job, (runs = new Map(this.#stored.values(`${job.key}/`).map(revive))));
    }
    return runs;
  }

  get(job: WatchedJob, id: string): Run | undefined {
    return this.#of(job).get(id);
  }

  /** Those that can be learned from, oldest first. */
  observed(job: WatchedJob): Run[] {
    const runs = [...this.#of(job).values()].filter(({ size }) => size > 0);
    return runs.sort((first, second) => first.startedAt - second.startedAt);
  }

  /** Replaces a run with the same id. */
  begin(job: WatchedJob, facts: Pick<Run, 'id' | 'kind' | 'startedAt'>, workdir: string): Run {
    const runs = this.#of(job);
    const numbers = [...runs.values()].map(({ key }) => Number(key.slice(job.key.length + 1)));
    const key = numberedKey(job.key, Math.max(0, ...numbers) + 1);
    const run: Run = { ...facts, key, lastCallAt: facts.startedAt, size: 0, state: newRun(workdir) };
    const earlier = runs.get(run.id);
    if (earlier) this.#drop(job, earlier);
    const alike = [...runs.values()].filter(({ kind }) => kind === run.kind);
    alike.sort((first, second) => second.lastCallAt - first.lastCallAt);
    for (const old of alike.slice(RUNS_KEPT - 1)) this.#drop(job, old);
    this.save(run);
    runs.set(run.id, run);
    return run;
  }

  save({ state, ...facts }: Run): void {
    const stored = { ...state, changed: [...state.changed], created: [...state.created] };
    this.#stored.set(facts.key, { ...facts, state: stored });
  }

  /** Stored at once if it changed anything, so that a restart gives no budget back. Returns the refund. */
  spend(job: WatchedJob, run: Run, shape: Shape): () => void {
    const { writes, folders, created } = run.state;
    const made = created.size;
    const refund = spend(run.state, shape);
    const hasMoved =
      shape.endsIn.length !== folders.length || shape.endsIn.some((to) => !folders.includes(to));
    const hasChanged = run.state.writes !== writes || created.size !== made || hasMoved;
    if (hasChanged) this.save(run);
    return () => {
      refund();
      if (hasChanged && this.#isKept(job, run)) this.save(run);
    };
  }

  /** A call may wait so long that its run has been dropped meanwhile, and that run must not be stored again. */
  #isKept(job: WatchedJob, run: Run): boolean {
    return this.get(job, run.id) === run;
  }

  observe(job: WatchedJob, run: Run, shape: Shape): void {
    if (run.size >= ROOM_IN_A_RUN || !this.#isKept(job, run)) return;
    run.size += 1 + shape.files.length + shape.requests.length + shape.commands.length;
    const waiting = this.#unwritten.get(run);
    if (waiting) waiting.shapes.push(shape);
    else this.#unwritten.set(run, { job, shapes: [shape] });
    this.#cancelFlush ??= this.#clock.after(FLUSH_MS, () => this.flush());
  }

  observations(runs: Run[]): Observation[] {
    this.flush();
    return runs.flatMap(({ key, kind }) =>
      this.#shapes
        .values(`${key}/`)
        .flat()
        .map((shape) => ({ run: key, shape, fromHistory: kind === 'history' })),
    );
  }

  flush(): void {
    this.#cancelFlush?.();
    this.#cancelFlush = undefined;
    const batches = [...this.#unwritten];
    if (batches.length === 0) return;
    try {
      this.#store.transaction(() => {
        for (const [run, { shapes }] of batches) {
          this.#shapes.set(numberedKey(run.key, run.size), shapes);
          this.save(run);
        }
      });
    } catch (error) {
      return console.error(`What jobs did could not be stored: ${messageOf(error)}`);
    }
    this.#unwritten.clear();
    for (const [run, { job }] of batches) this.#onObserved(job, run);
  }

  /** Deletes a run's observations, and keeps what it has spent. */
  unlearn(run: Run): void {
    this.#shapes.clear(`${run.key}/`);
    this.#unwritten.delete(run);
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

  #drop(job: WatchedJob, run: Run): void {
    this.#shapes.clear(`${run.key}/`);
    this.#stored.delete(run.key);
    this.#unwritten.delete(run);
    this.#of(job).delete(run.id);
  }
}
