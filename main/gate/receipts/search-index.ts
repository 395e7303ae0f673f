// Tells a search which blocks of receipts cannot hold its words. It is made from the store alone, so it may be deleted.
// Each block has a bit for each hash of three or four characters, which is set only if its receipts hold none with that
// hash. So a part of the file that is missing or zeroed makes a search slower, and never wrong.
import type { Database } from 'better-sqlite3';
import fs from 'node:fs';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parseObject } from '../../../engine/json.ts';
import { amountAsShown } from '../../protocol/receipt-filter.ts';
import { PRIVATE } from '../../system/files.ts';
import { CHECKPOINT } from './chain-format.ts';
import { hashesIn, lastEvent } from './rows.ts';

const EVENTS_PER_BLOCK = 1024;
const HASH_BITS = 17;
const BLOCK_BYTES = 2 ** HASH_BITS / 8;
const HEADER_BYTES = 128;
const EVENTS_PER_STEP = 64;
const BLOCKS_PER_STEP = 256;
/** A smaller store is read through sooner than an index is. */
const FEWEST_EVENTS = 4 * EVENTS_PER_BLOCK;
/** A search waits for this many events to be indexed. With more to do, it reads every receipt instead. */
const LONGEST_BACKLOG = 16 * EVENTS_PER_BLOCK;
const [FINAL_SIGMA, SIGMA] = [0x3c2, 0x3c3];

const blockOf = (seq: number): number => Math.floor(seq / EVENTS_PER_BLOCK);
const placeOf = (block: number): number => HEADER_BYTES + block * BLOCK_BYTES;

/** Clears the bit of every three and four characters in a row. */
function clearBits(bits: Uint8Array, text: string): void {
  const lower = text.toLowerCase();
  let [one, two, three] = [0, 0, 0];
  const clear = (hash: number): void => {
    const bit = hash >>> (32 - HASH_BITS);
    bits[bit >> 3] = (bits[bit >> 3] ?? 0) & ~(1 << (bit & 7));
  };
  const extend = (hash: number, code: number): number => Math.imul(hash ^ code, 0x9e3779b1);
  for (let index = 0; index < lower.length; index++) {
    // How a sigma is lowered depends on what follows it.
    const code = lower.charCodeAt(index) === FINAL_SIGMA ? SIGMA : lower.charCodeAt(index);
    if (index >= 3) clear(extend(three, code));
    three = extend(two, code);
    if (index >= 2) clear(three);
    two = extend(one, code);
    one = extend(0, code);
  }
}

/**
 * Given an event and a direction, it gives the first event from there that a search cannot skip, or one on
 * the way to it.
 */
export type Skip = (seq: number, step: 1 | -1) => number;

export class SearchIndex {
  readonly #database: Database;
  readonly #file: string;
  /** `through` is the last event that is indexed. Emptying the index makes a new object. */
  #state?: { through: number };
  #catchingUp?: Promise<void>;

  constructor(database: Database) {
    this.#database = database;
    this.#file = `${database.name}.search`;
  }

  #withFile<Result>(work: (descriptor: number) => Result): Result {
    const descriptor = fs.openSync(this.#file, fs.constants.O_RDWR | fs.constants.O_CREAT, PRIVATE);
    try {
      return work(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** A repair or a restore makes another file, which may hold earlier events that this one lacked. */
  #headerFor(through: number): string {
    const { ino, birthtimeMs } = fs.statSync(this.#database.name);
    return `${through} ${ino} ${birthtimeMs} ${hashesIn(this.#database)(through)}`
      .padEnd(HEADER_BYTES)
      .slice(0, HEADER_BYTES);
  }

  #currentState(): { through: number } {
    if (this.#state) return this.#state;
    const bytes = Buffer.alloc(HEADER_BYTES);
    this.#withFile((descriptor) => fs.readSync(descriptor, bytes, 0, HEADER_BYTES, 0));
    const through = parseInt(bytes.toString()) || 0;
    if (bytes.toString() !== this.#headerFor(through)) this.empty();
    return (this.#state ??= { through });
  }

  /** Call once text has left the store, since the bits would confirm a guess at it. */
  empty(): void {
    this.#state = { through: 0 };
    fs.rmSync(this.#file, { force: true });
  }

  #backlog(): number | undefined {
    const { seq } = lastEvent(this.#database);
    return this.#database.memory || seq < FEWEST_EVENTS ? undefined : seq - this.#currentState().through;
  }

  /** Indexes every event that is stored by now. */
  async catchUp(): Promise<void> {
    while (this.#catchingUp) await this.#catchingUp.catch(() => undefined);
    if (!this.#database.open || !this.#backlog()) return;
    this.#catchingUp = this.#indexThrough(lastEvent(this.#database).seq);
    await this.#catchingUp.finally(() => (this.#catchingUp = undefined));
  }

  async #indexThrough(last: number): Promise<void> {
    const state = this.#currentState();
    const isCurrent = (): boolean => this.#database.open && this.#state === state;
    const select = this.#database
      .prepare<[number], [number, number | null, string]>(
        `SELECT seq, amends, body FROM events WHERE seq > ? ORDER BY seq LIMIT ${EVENTS_PER_STEP}`,
      )
      .raw();
    while (isCurrent() && state.through < last) {
      const events = select.all(state.through);
      this.#withFile((descriptor) => this.#add(descriptor, events, state.through));
      state.through = events.at(-1)?.[0] ?? last;
      await yieldToCalls();
    }
    if (!isCurrent()) return;
    // The header may speak only for what a power cut cannot take back.
    const descriptor = fs.openSync(this.#file, 'r+');
    try {
      await promisify(fs.fdatasync)(descriptor);
      if (isCurrent()) fs.writeSync(descriptor, this.#headerFor(state.through), 0);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** An event counts for the block in which its receipt starts. */
  #add(descriptor: number, events: [number, number | null, string][], through: number): void {
    const blocks = new Map<number, Buffer>();
    function bitsOf(block: number): Buffer {
      const isNew = through === 0 || block > blockOf(through);
      const bits = blocks.get(block) ?? Buffer.alloc(BLOCK_BYTES, isNew ? 0xff : 0);
      if (!blocks.has(block) && !isNew) fs.readSync(descriptor, bits, 0, BLOCK_BYTES, placeOf(block));
      blocks.set(block, bits);
      return bits;
    }
    for (const [seq, amends, body] of events) {
      // Its own block is begun even by an event that adds nothing to it.
      bitsOf(blockOf(seq));
      if (amends === CHECKPOINT) continue;
      const amount = body.includes('"amount_exact"') ? amountAsShown(parseObject(body) ?? {}) : '';
      clearBits(bitsOf(blockOf(amends ?? seq)), body + amount);
    }
    for (const [block, bits] of blocks)
      if (fs.writeSync(descriptor, bits, 0, BLOCK_BYTES, placeOf(block)) < BLOCK_BYTES)
        throw new Error('the disk is full');
  }

  /** For receipts that hold every one of `texts`, in any case. Undefined if the index cannot help. */
  async skipperFor(texts: string[]): Promise<Skip | undefined> {
    const wanted = Buffer.alloc(BLOCK_BYTES, 0xff);
    for (const text of texts) clearBits(wanted, text);
    const bytes = [
      ...wanted
        .keys()
        .filter((index) => wanted[index] !== 0xff)
        .take(32),
    ];
    if (bytes.length === 0 || (this.#backlog() ?? Infinity) > LONGEST_BACKLOG) return undefined;
    const state = this.#currentState();
    await this.catchUp();
    const [found, unfinished] = [Buffer.alloc(1), blockOf(state.through)];
    const lacksSome = (descriptor: number, block: number): boolean =>
      bytes.some(
        (index) =>
          fs.readSync(descriptor, found, 0, 1, placeOf(block) + index) === 1 &&
          (found.readUInt8() & ~wanted.readUInt8(index)) !== 0,
      );
    return (seq, step) => {
      if (this.#state !== state) return seq;
      return this.#withFile((descriptor) => {
        let block = blockOf(seq);
        for (
          let left = BLOCKS_PER_STEP;
          left > 0 && block >= 0 && block < unfinished && lacksSome(descriptor, block);
          left--
        )
          block += step;
        if (block === blockOf(seq)) return seq;
        return step > 0 ? block * EVENTS_PER_BLOCK : (block + 1) * EVENTS_PER_BLOCK - 1;
      });
    };
  }
}
