import type { Statement } from 'better-sqlite3';
import type { Clock } from '../../system/clock.ts';
import type { Store } from '../store/store.ts';
import type { GapCause } from './checkpoints.ts';
import { HeadFile, type Head } from './head.ts';
import {
  CHECKPOINT,
  hashOf,
  START,
  type EventRow,
  type Gap,
  type Link,
  type Rewrite,
  type SealKey,
} from './link.ts';
import { verifyChain, type Verification } from './verify.ts';

/** Append-only events, each hashed with the one before. */
export class Chain {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #headFile: HeadFile;
  readonly #insert: Statement;
  #head: Head;
  /** Events are sealed while this is set. */
  key: SealKey | undefined;
  /** Told of each event that could not be stored, before the error is thrown on. */
  onFailure: ((error: unknown) => void) | undefined;

  constructor(store: Store, headFile: string, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
    this.#headFile = new HeadFile(headFile);
    this.#insert = store.database.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
    const stored =
      store.database.prepare<[], Link>('SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1').get() ??
      START;
    const witnessed = this.#headFile.read() ?? { ...START, synced: 0 };
    // Going on from the later of the two leaves a gap where events were cut off, instead of covering it up.
    this.#head = witnessed.seq >= stored.seq ? witnessed : { ...witnessed, ...stored };
    if (witnessed.seq > stored.seq && witnessed.synced <= stored.seq && this.#headFile.predatesBoot) {
      this.checkpoint('power_cut', [[stored.seq + 1, witnessed.seq, witnessed.hash]]);
    }
    // The next event writes a new head, which would otherwise vouch for whatever is left.
    if (witnessed.seq === 0 && stored.seq > 1) this.checkpoint('head_missing', []);
  }

  get head(): Link {
    return this.#head;
  }

  /** Commits before it returns, so it must not run inside a transaction. `alongside` is committed with it. */
  append(event: Omit<EventRow, 'seq'>, durable: boolean, alongside?: () => void): void {
    const { at, amends, kept, body } = event;
    // SQLite cannot store half a surrogate pair, and what is hashed must be what is read back.
    const call_key = event.call_key?.toWellFormed() ?? null;
    const work_order = event.work_order?.toWellFormed() ?? null;
    const seq = this.#head.seq + 1;
    const hash = hashOf(this.#head.hash, { seq, at, amends, call_key, work_order, kept, body });
    const insert = (): unknown =>
      this.#insert.run(seq, at, amends, call_key, work_order, kept, body, hash, this.key?.seal(hash) ?? null);
    const commit = alongside ? () => this.#store.transaction(() => [insert(), alongside()]) : insert;
    try {
      if (durable) this.#store.durably(commit);
      else commit();
    } catch (error) {
      this.onFailure?.(error);
      throw error;
    }
    this.#head = { seq, hash, synced: durable ? seq : this.#head.synced };
    this.#headFile.write(this.#head);
  }

  /** Puts on the chain itself which events may be missing from it. */
  checkpoint(cause: GapCause, gaps: Gap[], note?: string): void {
    this.#appendCheckpoint({ cause, gaps, note });
  }

  /** Puts on the chain which receipts `rewrite` erases, and what their events then are. Both are committed, or neither. */
  checkpointErasure(receipts: Link[], rewritten: Rewrite[], rewrite: () => void): void {
    this.#appendCheckpoint({ cause: 'erasure', receipts, rewritten }, rewrite);
  }

  #appendCheckpoint(fields: object, alongside?: () => void): void {
    const body = JSON.stringify(fields);
    this.append(
      { at: this.#clock.now(), amends: CHECKPOINT, call_key: null, work_order: null, kept: 0, body },
      true,
      alongside,
    );
  }

  /** `anchor` is a link that the keychain vouches for. */
  verify(anchor?: Link): Promise<Verification> {
    return verifyChain(this.#store.database, { head: this.#headFile.read(), anchor, key: this.key });
  }

  /** Closes the store too, which syncs it. */
  close(): void {
    const witnessed = this.#headFile.read();
    this.#store.close();
    if (witnessed && witnessed.synced !== witnessed.seq)
      this.#headFile.write({ ...witnessed, synced: witnessed.seq });
    this.#headFile.close();
  }
}
