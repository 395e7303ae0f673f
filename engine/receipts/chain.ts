import type { Statement } from 'better-sqlite3';
import { closeSync, constants, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { sha256 } from '../json.ts';
import type { Store } from '../store/store.ts';

export interface EventRow {
  seq: number;
  at: number;
  amends: number | null;
  call_key: string | null;
  work_order: string | null;
  kept: 0 | 1;
  body: string;
}

interface Link {
  seq: number;
  hash: string;
}

export type Verification = { ok: true; events: number } | { ok: false; events: number; problem: string };

const START: Link = { seq: 0, hash: '0'.repeat(64) };
const ROWS_PER_STEP = 1000;

function hashOf(previous: string, { seq, at, amends, call_key, work_order, kept, body }: EventRow): string {
  return sha256(previous + JSON.stringify([seq, at, amends, call_key, work_order, kept]) + body);
}

/** Append-only events, each hashed with the one before. The newest link is also kept outside the database. */
export class Chain {
  readonly #store: Store;
  readonly #headFile: string;
  readonly #headDescriptor: number;
  readonly #insert: Statement;
  #head: Link;

  constructor(store: Store, headFile: string) {
    this.#store = store;
    this.#headFile = headFile;
    this.#headDescriptor = openSync(headFile, constants.O_RDWR | constants.O_CREAT, 0o600);
    this.#insert = store.database.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
    const stored =
      store.database.prepare<[], Link>('SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1').get() ??
      START;
    const witnessed = this.#readHead() ?? START;
    // Going on from the later of the two leaves a gap where events were cut off, instead of covering it up.
    this.#head = witnessed.seq >= stored.seq ? witnessed : stored;
  }

  get nextSeq(): number {
    return this.#head.seq + 1;
  }

  /** Commits before it returns, so it must not run inside a transaction. */
  append(event: Omit<EventRow, 'seq'>, durable: boolean): void {
    const row = { ...event, seq: this.nextSeq };
    const hash = hashOf(this.#head.hash, row);
    const insert = (): unknown =>
      this.#insert.run(row.seq, row.at, row.amends, row.call_key, row.work_order, row.kept, row.body, hash);
    if (durable) this.#store.durably(insert);
    else insert();
    this.#head = { seq: row.seq, hash };
    writeSync(this.#headDescriptor, `${String(row.seq).padStart(16, '0')} ${hash}\n`, 0);
    if (durable) fsyncSync(this.#headDescriptor);
  }

  #readHead(): Link | undefined {
    const [, seq, hash] = /^(\d+) (\w{64})\n/.exec(readFileSync(this.#headFile, 'utf8')) ?? [];
    return hash === undefined ? undefined : { seq: Number(seq), hash };
  }

  async verify(): Promise<Verification> {
    const select = this.#store.database.prepare<[number], EventRow & Link>(
      `SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ${ROWS_PER_STEP}`,
    );
    const witnessed = this.#readHead();
    let last = START;
    const broken = (problem: string): Verification => ({ ok: false, events: last.seq, problem });
    for (let rows = select.all(0); rows.length > 0; rows = select.all(last.seq)) {
      for (const row of rows) {
        if (row.seq !== last.seq + 1) return broken(`Events ${last.seq + 1} to ${row.seq - 1} are missing.`);
        if (row.hash !== hashOf(last.hash, row))
          return broken(`Event ${row.seq} was changed after it was written.`);
        if (row.seq === witnessed?.seq && row.hash !== witnessed.hash)
          return broken('The chain was rewritten.');
        last = row;
      }
      await yieldToCalls();
    }
    if (!witnessed && last.seq > 0) return broken('The record of the newest event is missing.');
    if (witnessed && witnessed.seq > last.seq)
      return broken(`Events ${last.seq + 1} to ${witnessed.seq} are missing from the end.`);
    return { ok: true, events: last.seq };
  }

  close(): void {
    closeSync(this.#headDescriptor);
  }
}
