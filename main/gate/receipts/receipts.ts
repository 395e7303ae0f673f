import type { Statement } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { redact, redactText } from '../../../engine/text/redact.ts';
import { ACTION_PREFIX, ERASABLE_FIELDS, type Receipt, type ReceiptPage } from '../../protocol/receipt.ts';
import type { ReceiptFilter } from '../../protocol/receipt-filter.ts';
import type { Clock } from '../../system/clock.ts';
import type { Store } from '../store/store.ts';
import { Chain } from './chain.ts';
import { callKey } from './chain-format.ts';
import { receiptId, seqOf } from './id.ts';
import { eventsOf, EVENTS_OF_RECEIPT, fieldsOf, receiptFrom } from './rows.ts';
import { SearchIndex } from './search-index.ts';
import { findReceipts, type PageRequest } from './search.ts';

export type ReceiptFields = Omit<Receipt, 'v' | 'id' | 'ts'>;

/**
 * An event's hash outlives an erasure, and would confirm a guess at what was erased. So an event that can be erased
 * holds 62 random bits, which are erased with it.
 */
function bodyOf(fields: Partial<Receipt>): string {
  const json = JSON.stringify(fields);
  const isErasable = ERASABLE_FIELDS.some((field) => fields[field] !== undefined);
  return isErasable ? `${json.slice(0, -1)},"salt":"${randomUUID().slice(19)}"}` : json;
}

/** Ships, money and founder actions are synced to disk, and outlive retention. */
function isKept(receipt: Receipt): boolean {
  return (
    receipt.verb === 'ship' ||
    receipt.amount_exact !== undefined ||
    receipt.call_id === undefined ||
    receipt.decision === 'waiting' ||
    receipt.approver !== undefined
  );
}

export class Receipts {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly chain: Chain;
  readonly index: SearchIndex;
  /** A part that keeps its own copy of what a call said adds a function here, which drops that copy on an erasure. */
  readonly onErase: ((receipt: Receipt) => void)[] = [];
  readonly #onWritten: (receipt: Receipt) => void;
  readonly #bySeq: Statement<[number], string>;
  readonly #byCall: Statement<[string], string>;

  constructor(store: Store, headFile: string, clock: Clock, onWritten: (receipt: Receipt) => void) {
    this.#store = store;
    this.#clock = clock;
    this.chain = new Chain(store, headFile, clock);
    this.index = new SearchIndex(store.database);
    this.#onWritten = onWritten;
    this.#bySeq = this.#selectWhere('seq = ? AND amends IS NULL');
    this.#byCall = this.#selectWhere('call_key = ?');
  }

  #selectWhere<Value>(condition: string): Statement<[Value], string> {
    return this.#store.database
      .prepare<unknown[], string>(`SELECT ${EVENTS_OF_RECEIPT} FROM events AS opening WHERE ${condition}`)
      .pluck();
  }

  /** Starts a receipt. The fields must already be redacted. */
  open(fields: ReceiptFields): Receipt {
    const receipt = this.#start(fields, this.#clock.now(), true);
    this.#onWritten(receipt);
    return receipt;
  }

  /** Adds another program's receipt, under its own time. It raises no event, and is not synced to disk. */
  adopt(fields: ReceiptFields, at: number): Receipt {
    return this.#start(fields, at, false);
  }

  #start(fields: ReceiptFields, at: number, maySync: boolean): Receipt {
    const ts = `${new Date(at).toISOString().slice(0, 19)}Z`;
    const receipt: Receipt = { v: 1, id: receiptId(this.chain.head.seq + 1), ts, ...fields };
    const { profile, call_id, work_order = null } = receipt;
    const call_key = profile === undefined || call_id === undefined ? null : callKey(profile, call_id);
    const kept = isKept(receipt);
    const body = bodyOf(receipt);
    this.chain.append({ at, call_key, work_order, kept: kept ? 1 : 0, body }, kept && maySync);
    return receipt;
  }

  /** Adds an event to a receipt, and returns the receipt as it now stands. */
  amend(receipt: Receipt, change: Partial<ReceiptFields>): Receipt {
    const body = bodyOf(change);
    this.chain.append({ at: this.#clock.now(), amends: seqOf(receipt.id), body }, isKept(receipt));
    const amended = { ...receipt, ...fieldsOf(body) };
    this.#onWritten(amended);
    return amended;
  }

  /** Records something that the founder did, such as `record('halt', { reason })`. Not for use in a transaction. */
  record(action: string, { reason, input, ...rest }: Partial<ReceiptFields> = {}): Receipt {
    return this.open({
      tool: ACTION_PREFIX + action,
      decision: action,
      reason: reason && redactText(reason),
      input: input && redact(input),
      ...rest,
    });
  }

  get(id: string): Receipt | undefined {
    const events = this.#bySeq.get(seqOf(id));
    return events === undefined ? undefined : receiptFrom(events);
  }

  ofCall(profile: string, callId: string): Receipt | undefined {
    const events = this.#byCall.get(callKey(profile, callId));
    return events === undefined ? undefined : receiptFrom(events);
  }

  history(id: string): { at: number; fields: Partial<Receipt> }[] {
    return eventsOf(this.#store.database, seqOf(id)).map(({ at, body }) => ({ at, fields: fieldsOf(body) }));
  }

  /** Ships, money calls, carded calls and founder actions from `time` on, oldest first. */
  keptSince(time: number): Receipt[] {
    return this.#selectWhere<number>('kept = 1 AND at >= ? ORDER BY at').all(time).map(receiptFrom);
  }

  /** Those of the same kinds that were opened up to `span` before `time`, and amended after it. */
  keptAcross(time: number, span: number): Receipt[] {
    const isAmended =
      'EXISTS (SELECT 1 FROM events AS later WHERE later.amends = opening.seq AND later.at >= $time)';
    const select = this.#selectWhere<object>(
      `kept = 1 AND at >= $time - $span AND at < $time AND ${isAmended} ORDER BY at`,
    );
    return select.all({ time, span }).map(receiptFrom);
  }

  page(filter: ReceiptFilter = {}, request: PageRequest = {}): Promise<ReceiptPage> {
    return findReceipts(this.#store.database, this.index, filter, request);
  }
}
