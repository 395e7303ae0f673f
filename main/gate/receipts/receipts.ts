import type { Statement } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../../engine/json.ts';
import type { Clock } from '../../system/clock.ts';
import type { Store } from '../store/store.ts';
import { redact, redactText } from '../../../engine/text/redact.ts';
import { Chain } from './chain.ts';
import { readGaps } from './checkpoints.ts';
import { receiptId, seqOf } from './id.ts';
import { callKey, type Link } from './link.ts';
import { EVENTS_OF_RECEIPT, fieldsOf, findReceipts, fold, type PageRequest } from './query.ts';
import {
  ACTION_PREFIX,
  ERASABLE_FIELDS,
  type Receipt,
  type ReceiptEvent,
  type ReceiptFilter,
  type ReceiptPage,
} from '../../protocol/receipt.ts';

export { callKey };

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
  /** A part that keeps its own copy of what a call said adds a function here, which drops that copy on an erasure. */
  readonly onErase: ((receipt: Receipt) => void)[] = [];
  readonly #onWritten: (receipt: Receipt) => void;
  readonly #bySeq: Statement<[number], string>;
  readonly #byCall: Statement<[string], string>;

  constructor(store: Store, headFile: string, clock: Clock, onWritten: (receipt: Receipt) => void) {
    this.#store = store;
    this.#clock = clock;
    this.chain = new Chain(store, headFile, clock);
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

  /** Adds another program's receipt, under its own time. Nobody is told, and nothing is synced. */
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
    this.chain.append({ at, amends: null, call_key, work_order, kept: kept ? 1 : 0, body }, kept && maySync);
    return receipt;
  }

  /** Adds an event to a receipt, and returns the receipt as it now stands. */
  amend(receipt: Receipt, change: Partial<ReceiptFields>): Receipt {
    const body = bodyOf(change);
    const event = {
      at: this.#clock.now(),
      amends: seqOf(receipt.id),
      call_key: null,
      work_order: null,
      body,
    };
    this.chain.append({ ...event, kept: 0 }, isKept(receipt));
    const amended = { ...receipt, ...fieldsOf(body) };
    this.#onWritten(amended);
    return amended;
  }

  /** Records something that the founder did, such as `record('halt', { reason })`. Not for use in a transaction. */
  record(
    action: string,
    { reason, input, ...rest }: { reason?: string; input?: JsonObject } & Partial<ReceiptFields> = {},
  ): Receipt {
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
    return events === undefined ? undefined : fold(events);
  }

  ofCall(profile: string, callId: string): Receipt | undefined {
    const events = this.#byCall.get(callKey(profile, callId));
    return events === undefined ? undefined : fold(events);
  }

  history(id: string): ReceiptEvent[] {
    return this.#store.database
      .prepare<{ seq: number }, { at: number; body: string }>(
        'SELECT at, body FROM events WHERE (seq = @seq AND amends IS NULL) OR amends = @seq ORDER BY seq',
      )
      .all({ seq: seqOf(id) })
      .map(({ at, body }) => ({ at, fields: fieldsOf(body) }));
  }

  /** Ships, money calls, carded calls and founder actions from `time` on, oldest first. */
  keptSince(time: number): Receipt[] {
    return this.#selectWhere<number>('kept = 1 AND at >= ? ORDER BY at').all(time).map(fold);
  }

  page(filter: ReceiptFilter = {}, request: PageRequest = {}): Promise<ReceiptPage> {
    return findReceipts(this.#store.database, filter, request);
  }

  /** Whether the chain passes through `link`, or did before retention removed that event. */
  holds({ seq, hash }: Link): boolean {
    const { database } = this.#store;
    const stored = database
      .prepare<[number], string>('SELECT hash FROM events WHERE seq = ?')
      .pluck()
      .get(seq);
    if (stored !== undefined) return stored === hash;
    return (
      seq === 0 ||
      readGaps(database)
        .values()
        .some(({ gap: [first, last] }) => first <= seq && seq <= last)
    );
  }
}
