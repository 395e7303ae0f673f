import { randomBytes } from 'node:crypto';
import { MINUTE } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Halt } from '../halt/halt.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import type { Keychain } from '../secrets/keychain.ts';
import type { Store } from '../store/store.ts';
import { SealKey, type Link } from './chain-format.ts';
import { readGaps } from './checkpoints.ts';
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
  'It knows of no later spend, halt, pause or revocation, so a badge that you revoked may work again, and so may a device. All agents were halted. Check those and the policy before you resume.';

export const hasBeenSealed = (store: Store): boolean => store.collection('chain').get('id') !== undefined;

/** Gives the chain its key from the keychain, where there is one, and keeps the keychain's anchor up to date. */
export function createSealing(parts: SealingParts) {
  const { store, receipts, keychain, halt, clock } = parts;
  /** The chain's id, and what was last anchored or found missing. */
  const marks = store.collection<string | number>('chain');
  let entry: KeychainEntry | undefined;
  /** False once the chain is seen to disagree with the anchor, which must then stay as evidence. */
  let mayAnchor = false;
  let cancelAnchoring: (() => void) | undefined;

  async function readEntry(): Promise<KeychainEntry | undefined> {
    const stored = parseObject((await keychain.get(NAME)) ?? '');
    return typeof stored?.key === 'string' ? (stored as unknown as KeychainEntry) : undefined;
  }

  function warn(title: string, ...lines: string[]): void {
    raiseNotice(parts, { title, lines, route: { screen: 'receipts' } });
    receipts.record('chain', { reason: lines.join(' ') });
  }

  /** Whether the chain passes through `link`, or did before that event was removed on record. */
  function passesThrough({ seq, hash }: Link): boolean {
    const stored = hashesIn(store.database)(seq);
    if (stored !== undefined) return stored === hash;
    return seq === 0 || readGaps(store.database).some(({ gap }) => gap[0] <= seq && seq <= gap[1]);
  }

  /** The whole store folder may have been put back from an older copy. That halts agents once, not at every start. */
  function reportAltered({ hash }: Link): void {
    const isNews = marks.get('missed-anchor') !== hash;
    const title = 'The receipts have been altered';
    if (isNews && !halt.current) halt.stop(`${title}. Read the notice before you resume.`, 'Countersign');
    marks.set('missed-anchor', hash);
    const risk = isNews ? [`The store may be an older copy. ${ROLLBACK_RISK}`] : [];
    warn(title, 'They differ from what the keychain recorded. Verify them.', ...risk);
  }

  /** Rejects when there is no keychain; receipts are then chained, but not sealed. */
  async function start(): Promise<void> {
    const known = await readEntry();
    if (!store.database.open) return;
    const chainId = String(marks.get('id') ?? randomBytes(8).toString('hex'));
    marks.set('id', chainId);
    const isSameChain = known?.chainId === chainId;
    const { seq, hash } = receipts.chain.head;
    const countSeals = store.database.prepare<[], number>('SELECT count(seal) FROM events').pluck();
    const orphanedSeals = known ? 0 : (countSeals.get() ?? 0);
    // A repair may have lost only the chain's id. No other chain can store the anchored event.
    const continues =
      known && (isSameChain || hashesIn(store.database)(known.anchor.seq) === known.anchor.hash);
    // The key outlives its chain, so that the seals of a backup still hold once that is restored.
    const key = known?.key ?? randomBytes(32).toString('hex');
    entry = continues ? { ...known, chainId } : { key, since: seq, chainId, anchor: { seq, hash } };
    receipts.chain.key = new SealKey(key, entry.since);
    mayAnchor = passesThrough(entry.anchor);
    if (orphanedSeals > 0)
      warn(
        "The keychain has lost Countersign's keys",
        `It does not hold the key that sealed ${plural(orphanedSeals, 'event')} of the receipts, so those can be checked by their hashes alone. Later events are sealed with a new key.`,
        "If the keychain was emptied, or this folder was moved, enter the Arcade key and the MCP servers' secrets again.",
      );
    if (known && !continues)
      warn(
        'The receipts do not continue the earlier ones',
        `The keychain recorded a chain of ${plural(known.anchor.seq, 'event')} for this data folder, and the store does not hold the last of them. That is to be expected only if the store was lost, or replaced from a backup.`,
      );
    if (!mayAnchor) reportAltered(entry.anchor);
    await anchor(!isSameChain);
  }

  /** One anchor serves all the receipts of a minute, because writing to the keychain is slow. */
  function anchorSoon(): void {
    if (entry) cancelAnchoring ??= clock.after(MINUTE, () => void anchor());
  }

  async function anchor(evenIfUnchanged = false): Promise<void> {
    cancelAnchoring?.();
    cancelAnchoring = undefined;
    const { seq, hash } = receipts.chain.head;
    if (!entry || !mayAnchor || (seq === entry.anchor.seq && !evenIfUnchanged)) return;
    try {
      // Synced first, so that a power cut cannot take an event that the keychain vouches for.
      store.durably(() => marks.set('anchored', seq));
      entry.anchor = { seq, hash };
      await keychain.set(NAME, JSON.stringify(entry));
    } catch (error) {
      console.error(`The receipts could not be anchored: ${messageOf(error)}`);
    }
  }

  /** Gives the chain its key, if the keychain has one for this chain, and returns the keychain's anchor. */
  async function loadKey(): Promise<Link | undefined> {
    const known = entry ?? (await readEntry().catch(() => undefined));
    if (!known || known.chainId !== marks.get('id')) return undefined;
    receipts.chain.key ??= new SealKey(known.key, known.since);
    return known.anchor;
  }

  /** Whether the chain has been sealed, and its key is not at hand. */
  const lacksKey = (): boolean => !receipts.chain.key && hasBeenSealed(store);

  return { start, anchor, anchorSoon, loadKey, lacksKey };
}
