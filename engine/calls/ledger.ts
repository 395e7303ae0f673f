import Big from 'big.js';
import type { Receipt } from '../receipts/receipt.ts';

/** How far back the ledger looks. Longer than a queued card may wait. */
export const LEDGER_SPAN = 9 * 86_400_000;

export const isPermitted = ({ decision }: Receipt): boolean =>
  ['allowed', 'approved', 'waiting'].includes(decision);

function dropOld<Value>(entries: Map<string, Value>, isOld: (value: Value) => boolean): void {
  for (const [key, value] of entries) {
    if (!isOld(value)) return;
    entries.delete(key);
  }
}

/** Money held and ships made lately. It is derived from receipts alone, so a restart rebuilds it. */
export class Ledger {
  readonly #moneyByRole = new Map<string, Map<string, { amount: Big; claimedAt?: number }>>();
  readonly #shippedAt = new Map<string, number>();

  /** Takes a receipt as it now stands. */
  note(receipt: Receipt): void {
    const { id, role, amount_exact, input_hash, claimed_at: claimedAt } = receipt;
    const horizon = (claimedAt ?? 0) - LEDGER_SPAN;
    if (role !== undefined && amount_exact !== undefined) {
      const held = this.#moneyByRole.get(role) ?? new Map<string, { amount: Big; claimedAt?: number }>();
      this.#moneyByRole.set(role, held);
      if (isPermitted(receipt) && !receipt.released)
        held.set(id, { amount: new Big(amount_exact), claimedAt });
      else held.delete(id);
      dropOld(held, (entry) => (entry.claimedAt ?? Infinity) < horizon);
    }
    if (receipt.verb !== 'ship' || input_hash === undefined || claimedAt === undefined) return;
    if (!receipt.released) this.#shippedAt.set(input_hash, claimedAt);
    else if (this.#shippedAt.get(input_hash) === claimedAt) this.#shippedAt.delete(input_hash);
    dropOld(this.#shippedAt, (at) => at < horizon);
  }

  /** What the role has claimed since `dayStart`, and all that it has reserved and may yet claim. */
  spent(role: string, dayStart: number, exceptReceipt?: string): Big {
    let total = new Big(0);
    for (const [id, { amount, claimedAt = Infinity }] of this.#moneyByRole.get(role) ?? []) {
      if (claimedAt >= dayStart && id !== exceptReceipt) total = total.plus(amount);
    }
    return total;
  }

  lastShipped(inputHash: string): number | undefined {
    return this.#shippedAt.get(inputHash);
  }
}
