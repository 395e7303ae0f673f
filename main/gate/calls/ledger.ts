import Big from 'big.js';
import { DAY } from '../../../engine/durations.ts';
import type { EarlierRun } from '../../../engine/repeats.ts';
import { ACTION_PREFIX, isAction, isPermitted, type Receipt } from '../../protocol/receipt.ts';
import { seqOf } from '../receipts/id.ts';
import { RoleCharges, type Charge } from './role-charges.ts';

/** How far back the ledger looks. Longer than a queued card may wait. */
export const LEDGER_SPAN = 9 * DAY;

/** How many are kept for each input. One is too few, because the last may be released or have run in another folder. */
const SHIPMENTS_KEPT = 50;

function dropOld<Value>(entries: Map<string, Value>, isOld: (value: Value) => boolean): void {
  for (const [key, value] of entries) {
    if (!isOld(value)) return;
    entries.delete(key);
  }
}

/** Where the money of a waiting or approved call is reserved. */
export interface MoneyHeld {
  /** The receipt that holds it now. */
  receiptId: string;
  /** The receipt that first reserved it, which differs once a retry has taken it over. */
  madeBy: string;
}

type Shipment = Omit<EarlierRun, 'age'> & { id: string; at: number };

/** Money held and ships made lately. It is derived from receipts alone, so a restart rebuilds it. */
export class Ledger {
  /** By role. */
  readonly #charges = new Map<string, RoleCharges>();
  /** Oldest first. */
  readonly #renames: { seq: number; from: string; to: string }[] = [];
  /** By the hash of tool and input, oldest first. */
  readonly #shipments = new Map<string, Shipment[]>();
  readonly #startOfToday: () => number;

  constructor(startOfToday: () => number) {
    this.#startOfToday = startOfToday;
  }

  /** Takes a receipt as it now stands. */
  note(receipt: Receipt): void {
    if (isAction(receipt) && receipt.tool === `${ACTION_PREFIX}rename_role`) this.#noteRename(receipt);
    this.#noteMoney(receipt);
    this.#noteShip(receipt);
  }

  #chargesOf(role: string): RoleCharges {
    const charges = this.#charges.get(role) ?? new RoleCharges();
    this.#charges.set(role, charges);
    return charges;
  }

  /** Charges are copied, not moved, because one role may be split into several. */
  #noteRename({ id, input: { from, to } = {} }: Receipt): void {
    if (typeof from !== 'string' || typeof to !== 'string') return;
    const seq = seqOf(id);
    this.#renames.push({ seq, from, to });
    this.#renames.sort((first, second) => first.seq - second.seq);
    for (const [receiptId, charge] of this.#chargesOf(from).entries())
      if (charge.seq < seq) this.#chargesOf(to).set(receiptId, charge);
  }

  #noteMoney(receipt: Receipt): void {
    const { id, role, amount_exact: amount, claimed_at: claimedAt, currency = 'USD', exception } = receipt;
    if (role === undefined || amount === undefined) return;
    const charge: Charge = {
      seq: seqOf(id),
      amount: new Big(amount),
      currency,
      claimedAt,
      exception: exception === undefined ? undefined : receipt.decision === 'waiting' ? 'asked' : 'made',
    };
    const names = new Set([role]);
    for (const { seq, from, to } of this.#renames) if (seq > charge.seq && names.has(from)) names.add(to);
    for (const name of names) {
      const charges = this.#chargesOf(name);
      charges.set(id, isPermitted(receipt) && !receipt.released ? charge : undefined);
      charges.dropClaimedBefore((claimedAt ?? 0) - LEDGER_SPAN);
    }
  }

  #noteShip({ id, verb, input_hash, call_hash, claimed_at: at, released, outcome }: Receipt): void {
    if (verb !== 'ship' || input_hash === undefined || at === undefined) return;
    const isOld = (shipment: Shipment): boolean => shipment.at < at - LEDGER_SPAN;
    const shipments = this.#shipments.get(input_hash)?.filter((each) => each.id !== id && !isOld(each)) ?? [];
    if (!released)
      shipments.push({ id, at, callHash: call_hash, outcome: outcome === 'error' ? 'failed' : 'ran' });
    shipments.sort((first, second) => first.at - second.at);
    // Put last, so that the inputs that were shipped longest ago come first.
    this.#shipments.delete(input_hash);
    this.#shipments.set(input_hash, shipments.slice(-SHIPMENTS_KEPT));
    dropOld(this.#shipments, (others) => others.every(isOld));
  }

  /** What the role has claimed since `dayStart`, and all that it has reserved and may yet claim. */
  spent(role: string, dayStart = this.#startOfToday()): Big {
    return this.#chargesOf(role).spent(dayStart);
  }

  /** The currencies of what `spent` adds up. */
  currencies(role: string, dayStart = this.#startOfToday()): string[] {
    return [
      ...new Set(
        this.#chargesOf(role)
          .since(dayStart)
          .map(({ currency }) => currency),
      ),
    ];
  }

  /**
   * Today's spend without the call's own money, which is what that call is weighed against. Later calls that go over the
   * limit are left out too, since the exception is theirs. A card leaves out only those that are still `asked`.
   */
  spentBeside({ receiptId, madeBy }: MoneyHeld, role: string, leftOut = ['asked', 'made']): Big {
    const madeAt = seqOf(madeBy);
    const isLeftOut = ({ seq, exception }: Charge): boolean =>
      seq >= madeAt && leftOut.includes(exception ?? '');
    return this.#chargesOf(role).spentWithout(this.#startOfToday(), receiptId, isLeftOut);
  }

  /** The ships with this tool and input that were claimed lately and not released, oldest first. */
  shipments(inputHash: string, now: number): EarlierRun[] {
    const all = this.#shipments.get(inputHash) ?? [];
    return all.map((each) => ({ ...each, age: now - each.at })).filter(({ age }) => age <= LEDGER_SPAN);
  }
}
