import { randomBytes } from 'node:crypto';
import { messageOf } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { SealKey, type Link } from './link.ts';
import type { Verification } from './verify.ts';
import { plural } from '../../../engine/text/visible.ts';
import { ROLLBACK_RISK } from '../backup/rollback.ts';
import type { Core } from '../core.ts';
import { raiseNotice } from '../notices.ts';

/** What the keychain holds. `anchor` is a recent link, so that stripping the seals does not hide a rewrite. */
interface Witness {
  key: string;
  /** The newest event when the key was given to this chain. */
  since?: number;
  chainId: string;
  anchor: Link;
}

const NAME = 'receipts';
const ANCHOR_DELAY = 60_000;

/** Keys the receipts' chain from the keychain, where there is one. */
export class Sealing {
  readonly #core: Core;
  #witness: Witness | undefined;
  /** False once the chain is seen to disagree with the anchor, which must then stay as evidence. */
  #mayAnchor = false;
  #cancelAnchoring: (() => void) | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  async #read(): Promise<Witness | undefined> {
    const stored = parseObject((await this.#core.keychain.get(NAME)) ?? '');
    return typeof stored?.key === 'string' ? (stored as unknown as Witness) : undefined;
  }

  #chainId(): string {
    const ids = this.#core.store.collection<string>('chain');
    const id = ids.get('id') ?? randomBytes(8).toString('hex');
    ids.set('id', id);
    return id;
  }

  #warn(title: string, ...lines: string[]): void {
    raiseNotice(this.#core, { title, lines, route: { screen: 'receipts' } });
    this.#core.receipts.record('chain', { reason: lines.join(' ') });
  }

  #countSeals(): number {
    return this.#core.store.database.prepare<[], number>('SELECT count(seal) FROM events').pluck().get() ?? 0;
  }

  /** Whether the very event is stored, which only its own chain can have. */
  #storesEvent({ seq, hash }: Link): boolean {
    const select = this.#core.store.database.prepare('SELECT 1 FROM events WHERE seq = ? AND hash = ?');
    return select.get(seq, hash) !== undefined;
  }

  /** The whole store folder may have been put back from an older copy. That halts agents once, not at every start. */
  #reportAltered(anchor: Link): void {
    const { store, halt } = this.#core;
    const marks = store.collection<string>('chain');
    const isNews = marks.get('missed-anchor') !== anchor.hash;
    const title = 'The receipts have been altered';
    if (isNews && !halt.current) halt.stop(`${title}. Read the notice before you resume.`, 'Countersign');
    marks.set('missed-anchor', anchor.hash);
    const risk = isNews ? [`The store may be an older copy. ${ROLLBACK_RISK}`] : [];
    this.#warn(title, 'They differ from what the keychain recorded. Verify them.', ...risk);
  }

  /** Rejects when there is no keychain; receipts are then chained, but not sealed. */
  async start(): Promise<void> {
    const { receipts, events, clock, store } = this.#core;
    const known = await this.#read();
    if (!store.database.open) return;
    const chainId = this.#chainId();
    const isSameChain = known?.chainId === chainId;
    const { seq, hash } = receipts.chain.head;
    const orphanedSeals = known ? 0 : this.#countSeals();
    // A repair may have lost the chain's id, and nothing else.
    const continues = known !== undefined && (isSameChain || this.#storesEvent(known.anchor));
    // The key outlives its chain, so that the seals of a backup still hold once that is restored.
    const key = known?.key ?? randomBytes(32).toString('hex');
    this.#witness = continues ? { ...known, chainId } : { key, since: seq, chainId, anchor: { seq, hash } };
    receipts.chain.key = new SealKey(key, this.#witness.since);
    this.#mayAnchor = receipts.holds(this.#witness.anchor);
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
    if (!this.#mayAnchor) this.#reportAltered(this.#witness.anchor);
    events.subscribe(({ type }) => {
      if (type === 'receipt') this.#cancelAnchoring ??= clock.after(ANCHOR_DELAY, () => void this.anchor());
    });
    await this.anchor(!isSameChain);
  }

  async anchor(evenIfUnchanged = false): Promise<void> {
    this.#cancelAnchoring?.();
    this.#cancelAnchoring = undefined;
    const { keychain, receipts, store } = this.#core;
    const { seq, hash } = receipts.chain.head;
    if (!this.#witness || !this.#mayAnchor || (seq === this.#witness.anchor.seq && !evenIfUnchanged)) return;
    try {
      // Synced first, so that a power cut cannot take an event that the keychain vouches for.
      store.durably(() => store.collection<number>('chain').set('anchored', seq));
      this.#witness.anchor = { seq, hash };
      await keychain.set(NAME, JSON.stringify(this.#witness));
    } catch (error) {
      console.error(`The receipts could not be anchored: ${messageOf(error)}`);
    }
  }

  /** Gives the chain its key, if the keychain has one for this chain. */
  async loadKey(): Promise<Witness | undefined> {
    const { receipts, store } = this.#core;
    const witness = this.#witness ?? (await this.#read().catch(() => undefined));
    if (!witness || witness.chainId !== store.collection<string>('chain').get('id')) return undefined;
    receipts.chain.key ??= new SealKey(witness.key, witness.since);
    return witness;
  }

  async verify(): Promise<Verification> {
    const witness = await this.loadKey();
    return this.#core.receipts.chain.verify(witness?.anchor);
  }
}
