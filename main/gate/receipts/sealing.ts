import { randomBytes } from 'node:crypto';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Halt } from '../halt/halt.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import type { Keychain } from '../secrets/keychain.ts';
import type { Collection } from '../store/collection.ts';
import { readGaps } from './checkpoints.ts';
import { SealKey, type Link } from './link.ts';
import type { Receipts } from './receipts.ts';
import { hashesIn } from './rows.ts';

export interface SealingParts extends NoticeBoard {
  receipts: Receipts;
  keychain: Keychain;
  halt: Halt;
}

/** What the keychain holds. `anchor` is a recent link, so that stripping the seals does not hide a rewrite. */
interface KeychainEntry {
  key: string;
  /** The newest event when the key was given to this chain. */
  since?: number;
  chainId: string;
  anchor: Link;
}

const NAME = 'receipts';
export const ROLLBACK_RISK =
  'It knows of no later spend, halt, pause or revocation, so a badge that you revoked may work again. All agents were halted. Check the badges and the policy before you resume.';

/** Gives the chain its key from the keychain, where there is one, and keeps the keychain's anchor up to date. */
export class Sealing {
  readonly #parts: SealingParts;
  /** The chain's id, and what was last anchored or found missing. */
  readonly #marks: Collection<string | number>;
  #entry: KeychainEntry | undefined;
  /** False once the chain is seen to disagree with the anchor, which must then stay as evidence. */
  #mayAnchor = false;
  #cancelAnchoring: (() => void) | undefined;

  constructor(parts: SealingParts) {
    this.#parts = parts;
    this.#marks = parts.store.collection('chain');
  }

  async #read(): Promise<KeychainEntry | undefined> {
    const stored = parseObject((await this.#parts.keychain.get(NAME)) ?? '');
    return typeof stored?.key === 'string' ? (stored as unknown as KeychainEntry) : undefined;
  }

  #warn(title: string, ...lines: string[]): void {
    raiseNotice(this.#parts, { title, lines, route: { screen: 'receipts' } });
    this.#parts.receipts.record('chain', { reason: lines.join(' ') });
  }

  #countSeals(): number {
    return (
      this.#parts.store.database.prepare<[], number>('SELECT count(seal) FROM events').pluck().get() ?? 0
    );
  }

  /** Whether the chain passes through `link`, or did before that event was removed on record. */
  #passesThrough({ seq, hash }: Link): boolean {
    const { database } = this.#parts.store;
    const stored = hashesIn(database)(seq);
    if (stored !== undefined) return stored === hash;
    return seq === 0 || [...readGaps(database).values()].some(({ gap }) => gap[0] <= seq && seq <= gap[1]);
  }

  /** The whole store folder may have been put back from an older copy. That halts agents once, not at every start. */
  #reportAltered(anchor: Link): void {
    const { halt } = this.#parts;
    const isNews = this.#marks.get('missed-anchor') !== anchor.hash;
    const title = 'The receipts have been altered';
    if (isNews && !halt.current) halt.stop(`${title}. Read the notice before you resume.`, 'Countersign');
    this.#marks.set('missed-anchor', anchor.hash);
    const risk = isNews ? [`The store may be an older copy. ${ROLLBACK_RISK}`] : [];
    this.#warn(title, 'They differ from what the keychain recorded. Verify them.', ...risk);
  }

  /** Rejects when there is no keychain; receipts are then chained, but not sealed. */
  async start(): Promise<void> {
    const { receipts, store } = this.#parts;
    const known = await this.#read();
    if (!store.database.open) return;
    const chainId = String(this.#marks.get('id') ?? randomBytes(8).toString('hex'));
    this.#marks.set('id', chainId);
    const isSameChain = known?.chainId === chainId;
    const { seq, hash } = receipts.chain.head;
    const orphanedSeals = known ? 0 : this.#countSeals();
    // A repair may have lost only the chain's id. No other chain can store the anchored event.
    const continues =
      known && (isSameChain || hashesIn(store.database)(known.anchor.seq) === known.anchor.hash);
    // The key outlives its chain, so that the seals of a backup still hold once that is restored.
    const key = known?.key ?? randomBytes(32).toString('hex');
    this.#entry = continues ? { ...known, chainId } : { key, since: seq, chainId, anchor: { seq, hash } };
    receipts.chain.key = new SealKey(key, this.#entry.since);
    this.#mayAnchor = this.#passesThrough(this.#entry.anchor);
    if (orphanedSeals > 0)
      this.#warn(
        "The keychain has lost Countersign's keys",
        `It does not hold the key that sealed ${plural(orphanedSeals, 'event')} of the receipts, so those can be checked by their hashes alone. Later events are sealed with a new key.`,
        "If the keychain was emptied, or this folder was moved, enter the Arcade key and the MCP servers' secrets again.",
      );
    if (known && !continues)
      this.#warn(
        'The receipts do not continue the earlier ones',
        `The keychain recorded a chain of ${plural(known.anchor.seq, 'event')} for this data folder, and the store does not hold the last of them. That is to be expected only if the store was lost, or replaced from a backup.`,
      );
    if (!this.#mayAnchor) this.#reportAltered(this.#entry.anchor);
    await this.anchor(!isSameChain);
  }

  /** One anchor serves all the receipts of a minute, because writing to the keychain is slow. */
  anchorSoon(): void {
    if (this.#entry) this.#cancelAnchoring ??= this.#parts.clock.after(MINUTE, () => void this.anchor());
  }

  async anchor(evenIfUnchanged = false): Promise<void> {
    this.#cancelAnchoring?.();
    this.#cancelAnchoring = undefined;
    const { keychain, receipts, store } = this.#parts;
    const { seq, hash } = receipts.chain.head;
    if (!this.#entry || !this.#mayAnchor || (seq === this.#entry.anchor.seq && !evenIfUnchanged)) return;
    try {
      // Synced first, so that a power cut cannot take an event that the keychain vouches for.
      store.durably(() => this.#marks.set('anchored', seq));
      this.#entry.anchor = { seq, hash };
      await keychain.set(NAME, JSON.stringify(this.#entry));
    } catch (error) {
      console.error(`The receipts could not be anchored: ${messageOf(error)}`);
    }
  }

  /** Gives the chain its key, if the keychain has one for this chain, and returns the keychain's anchor. */
  async loadKey(): Promise<Link | undefined> {
    const entry = this.#entry ?? (await this.#read().catch(() => undefined));
    if (!entry || entry.chainId !== this.#marks.get('id')) return undefined;
    this.#parts.receipts.chain.key ??= new SealKey(entry.key, entry.since);
    return entry.anchor;
  }

  /** The chain has been sealed, and its key is not at hand. */
  get lacksKey(): boolean {
    return !this.#parts.receipts.chain.key && this.#marks.get('id') !== undefined;
  }
}
