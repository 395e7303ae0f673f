// Where the contents of a file go after a run has read them.
import type { ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import { receiverOf } from '../network/outgoing.ts';
import type { Touch } from './touch.ts';

const MOST_CONSUMERS = 16;

export class Flows {
  readonly #touched: Touched;
  readonly #context: ReportContext;
  #consumers?: Map<ProgramRun, ProgramRun[]>;

  constructor(touched: Touched, context: ReportContext) {
    this.#touched = touched;
    this.#context = context;
  }

  /** The first runs that get this one's output, through a pipe or in their words. */
  consumersOf(run: ProgramRun): ProgramRun[] {
    if (!this.#consumers) {
      this.#consumers = new Map();
      for (const consumer of this.#touched.runs) {
        for (const origin of [consumer.pipedFrom, consumer.wordsFrom].flatMap((runs) =>
          runs.slice(-MOST_CONSUMERS),
        )) {
          const known = this.#consumers.get(origin) ?? [];
          if (known.length < MOST_CONSUMERS) this.#consumers.set(origin, [...known, consumer]);
        }
      }
    }
    return this.#consumers.get(run) ?? [];
  }

  /** The other machine that the file's contents reach. */
  hostReachedBy({ act, run, to }: Touch): string | undefined {
    if (act === 'send' && to) return to;
    if (!run || act === 'name') return undefined;
    return [run, ...this.consumersOf(run)]
      .values()
      .map((each) => receiverOf(each, this.#touched, this.#context))
      .find(Boolean);
  }
}
