import type { Statement } from 'better-sqlite3';
import type { Verification } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Store } from '../store/store.ts';
import { CHECKPOINT, hashOf, START, type EventRow, type Link, type SealKey } from './chain-format.ts';
import type { Checkpoint } from './checkpoints.ts';
import { HeadFile, type Head } from './head-file.ts';
import { lastEvent } from './rows.ts';
import { verifyChain } from './verify.ts';

type NewEvent = Pick<EventRow, 'at' | 'body'> & Partial<Omit<EventRow, 'seq'>>;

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
    const stored = lastEvent(store.database);
    const recorded = this.#headFile.read() ?? { ...START, synced: 0 };
    // Going on from the later of the two leaves a gap where events were cut off, instead of covering it up.
    this.#head = recorded.seq >= stored.seq ? recorded : { ...stored, synced: recorded.synced };
    if (recorded.seq > stored.seq && recorded.synced <= stored.seq && this.#headFile.predatesBoot)
      this.checkpoint({ cause: 'power_cut', gaps: [[stored.seq + 1, recorded.seq, recorded.hash]] });
    // The next event writes a new head file, which would hide that the old one was missing.
    if (recorded.seq === 0 && stored.seq > 1) this.checkpoint({ cause: 'head_missing', gaps: [] });
  }

  get head(): Link {
    return this.#head;
  }

  /** Commits before it returns, so it must not run inside a transaction. `alongside` is committed with it. */
  append(event: NewEvent, durable: boolean, alongside?: () => void): void {
    const { at, amends = null, kept = 0, body } = event;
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

  /** `alongside` is committed with the checkpoint, or neither is. */
  checkpoint(fields: Checkpoint, alongside?: () => void): void {
    this.append({ at: this.#clock.now(), amends: CHECKPOINT, body: JSON.stringify(fields) }, true, alongside);
  }

  /** `anchor` is a link that the keychain vouches for. */
  verify(anchor?: Link): Promise<Verification> {
    return verifyChain(this.#store.database, { head: this.#headFile.read(), anchor, key: this.key });
  }

  /** Closes the store too, which syncs it. */
  close(): void {
    const recorded = this.#headFile.read();
    this.#store.close();
    if (recorded && recorded.synced !== recorded.seq)
      this.#headFile.write({ ...recorded, synced: recorded.seq });
    this.#headFile.close();
  }
}
