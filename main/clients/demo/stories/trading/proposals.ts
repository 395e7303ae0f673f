import { hash as digest } from 'node:crypto';
import { Refusal } from '../../../../protocol/errors.ts';

/** A purchase. `notional` is in dollars. */
export type Terms = { symbol: string; notional: number };
export type Order = Terms & { proposal_id: string; hash: string };

/** Places an order, and says what became of it. `key` is the same for every attempt at one proposal. */
export type Broker = (terms: Terms, key: string) => Promise<string>;

const hashOf = (id: string, { symbol, notional }: Terms): string =>
  digest('sha256', JSON.stringify([id, symbol, notional])).slice(0, 12);

/** The gate decides who may execute. This makes sure that what is executed is what was proposed, once. */
export class Proposals {
  readonly #broker: Broker;
  readonly #series: string;
  readonly #hashes = new Map<string, string>();
  readonly #fills = new Map<string, Promise<string>>();

  /** `series` starts each id. A broker remembers ids, so each run needs its own. */
  constructor(broker: Broker, series: string) {
    this.#broker = broker;
    this.#series = series;
  }

  propose(terms: Terms): Order {
    const id = `${this.#series}-${this.#hashes.size + 1}`;
    const hash = hashOf(id, terms);
    this.#hashes.set(id, hash);
    return { proposal_id: id, hash, ...terms };
  }

  async execute({ proposal_id: id, hash, ...terms }: Order): Promise<{ fill: string; isRepeat: boolean }> {
    if (!this.#hashes.has(id)) throw new Refusal('unknown_proposal', `There is no proposal ${id}.`);
    if (this.#hashes.get(id) !== hash || hashOf(id, terms) !== hash) {
      throw new Refusal('changed_proposal', `This order is not what ${id} proposed.`);
    }
    const earlier = this.#fills.get(id);
    const fill = earlier ?? this.#broker(terms, `${id}-${hash}`);
    this.#fills.set(id, fill);
    try {
      return { fill: await fill, isRepeat: earlier !== undefined };
    } catch (error) {
      // If the order did arrive, the broker knows its key and will not take it twice.
      this.#fills.delete(id);
      throw error;
    }
  }
}
