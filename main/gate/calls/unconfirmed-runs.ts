import { Refusal } from '../../../engine/errors.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { isUnconfirmed } from '../../protocol/wording/outcome.ts';
import type { Grants } from '../grants/grants.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { releaseOnRecord, type ChargeUses } from './charges.ts';

const keyOf = (receipt: Receipt): string => `${receipt.input_hash}:${receipt.id}`;

/** Drafts and ships with no clear answer yet. The app notes one before it sends it, so that a crash leaves the note. */
export class UnconfirmedRuns {
  readonly #receiptIds: Collection<string>;
  /** An in-memory copy, because every draft and ship looks here. */
  readonly #known: Map<string, string>;
  readonly #uses: ChargeUses;

  constructor(store: Store, receipts: Receipts, grants: Grants) {
    this.#receiptIds = store.collection<string>('doubts');
    this.#known = new Map(this.#receiptIds.entries());
    this.#uses = { receipts, grants };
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
    const { receipts } = this.#uses;
    return [...this.#known].flatMap(([key, id]) => (key.startsWith(prefix) && receipts.get(id)) || []);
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
      else {
        // A host may yet report a success, and an error could not be taken off its receipt then.
        const error =
          receipt.claimed_by === 'host' ? undefined : 'Countersign stopped before an answer came.';
        this.#uses.receipts.amend(receipt, { outcome: 'may_have_run', error });
      }
    }
  }

  /** The founder's word on whether a call ran. Only this, or a plain refusal, releases claimed money. */
  resolve(id: string, ran: boolean): Receipt {
    const receipt = this.#uses.receipts.get(id);
    if (!receipt || !isUnconfirmed(receipt))
      throw new Refusal('not_in_doubt', `There is no doubt about whether ${id} ran.`);
    if (!receipt.outcome && this.#known.has(keyOf(receipt)))
      throw new Refusal('conflict', `Countersign is still running ${id}. Wait for its result.`);
    const resolved = ran
      ? this.#uses.receipts.amend(receipt, { outcome: 'ok' })
      : releaseOnRecord(this.#uses, receipt, { outcome: 'not_run', released: true });
    this.#uses.receipts.record('resolve', {
      reason: `${receipt.tool} (${id}) ${ran ? 'ran' : 'did not run'}.`,
    });
    this.remove(receipt);
    return resolved;
  }
}
