import { Refusal } from '../errors.ts';
import type { Receipt } from '../receipts/receipt.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const keyOf = (receipt: Receipt): string => `${receipt.input_hash}:${receipt.id}`;

/** Drafts and ships that the app sent with no clear answer yet. Noted before sending, so that a crash leaves the note. */
export class Doubts {
  readonly #receiptIds: Collection<string>;
  /** The collection again, because every draft and ship asks about it. */
  readonly #known: Map<string, string>;
  readonly #receipts: Receipts;

  constructor(store: Store, receipts: Receipts) {
    this.#receiptIds = store.collection<string>('doubts');
    this.#known = new Map(this.#receiptIds.entries());
    this.#receipts = receipts;
  }

  add(receipt: Receipt): void {
    this.#receiptIds.set(keyOf(receipt), receipt.id);
    this.#known.set(keyOf(receipt), receipt.id);
  }

  remove(receipt: Receipt): void {
    this.#receiptIds.delete(keyOf(receipt));
    this.#known.delete(keyOf(receipt));
  }

  #noted(prefix: string): Receipt[] {
    return [...this.#known].flatMap(([key, id]) => (key.startsWith(prefix) && this.#receipts.get(id)) || []);
  }

  /** Calls that may have run: all of them, or those with this tool and input. */
  list(inputHash = ''): Receipt[] {
    return this.#noted(inputHash).filter(({ outcome }) => outcome === 'may_have_run');
  }

  /** After a restart, whatever was under way may have run. */
  recover(): void {
    for (const receipt of this.#noted('')) {
      if (receipt.outcome === 'may_have_run') continue;
      if (receipt.outcome || !receipt.claimed_at) this.remove(receipt);
      else
        this.#receipts.amend(receipt, {
          outcome: 'may_have_run',
          error: 'Countersign stopped before an answer came.',
        });
    }
  }

  /** The founder's word on whether a call ran. Only this, or a plain refusal, releases claimed money. */
  resolve(id: string, ran: boolean): Receipt {
    const receipt = this.#receipts.get(id);
    if (!receipt?.claimed_at || receipt.released || receipt.outcome === 'ok') {
      throw new Refusal('not_in_doubt', `There is no doubt about whether ${id} ran.`);
    }
    const resolved = this.#receipts.amend(
      receipt,
      ran ? { outcome: 'ok' } : { outcome: 'not_run', released: true },
    );
    this.#receipts.record('resolve', { reason: `${receipt.tool} (${id}) ${ran ? 'ran' : 'did not run'}.` });
    this.remove(receipt);
    return resolved;
  }
}
