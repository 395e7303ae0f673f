import { randomBytes } from 'node:crypto';
import { messageOf } from '../../engine/errors.ts';
import { SealKey, type Link } from '../../engine/receipts/link.ts';
import type { Verification } from '../../engine/receipts/verify.ts';
import type { Core } from '../service/core.ts';

/** What the keychain holds. `anchor` is a recent link, so that stripping the seals does not hide a rewrite. */
interface Witness {
  key: string;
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
    const stored = await this.#core.keychain.get(NAME);
    return stored === undefined ? undefined : (JSON.parse(stored) as Witness);
  }

  #chainId(): string {
    const ids = this.#core.store.collection<string>('chain');
    const id = ids.get('id') ?? randomBytes(8).toString('hex');
    ids.set('id', id);
    return id;
  }

  #warn(title: string, body: string): void {
    this.#core.receipts.record('chain', { reason: body });
    this.#core.events.emit({ type: 'notice', title, body, route: { screen: 'receipts' } });
  }

  /** Rejects when there is no keychain; receipts are then chained, but not sealed. */
  async start(): Promise<void> {
    const { receipts, events, clock, store } = this.#core;
    const known = await this.#read();
    if (!store.database.open) return;
    const chainId = this.#chainId();
    const isSameChain = known?.chainId === chainId;
    this.#witness =
      known && isSameChain
        ? known
        : { key: randomBytes(32).toString('hex'), chainId, anchor: receipts.chain.head };
    receipts.chain.key = new SealKey(this.#witness.key);
    this.#mayAnchor = receipts.holds(this.#witness.anchor);
    if (known && !isSameChain)
      this.#warn(
        'The receipts start anew',
        `This data folder once held another chain, of ${known.anchor.seq} events.`,
      );
    if (!this.#mayAnchor)
      this.#warn(
        'The receipts have been altered',
        'They differ from what the keychain recorded. Verify them.',
      );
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

  async verify(): Promise<Verification> {
    const { receipts, store } = this.#core;
    const witness = this.#witness ?? (await this.#read().catch(() => undefined));
    if (!witness || witness.chainId !== store.collection<string>('chain').get('id'))
      return receipts.chain.verify();
    receipts.chain.key ??= new SealKey(witness.key);
    return receipts.chain.verify(witness.anchor);
  }
}
