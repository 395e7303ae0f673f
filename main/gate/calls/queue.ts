import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { CallRequest } from '../../../engine/call.ts';
import { DAY } from '../../../engine/durations.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Badge } from '../ports.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

export const QUEUE_SPAN = 7 * DAY;

interface QueuedCall {
  badge: Badge;
  request: CallRequest;
  /** Masked, for the receipt once the call is settled. */
  input: JsonObject;
}

const CIPHER = 'aes-256-gcm';

/** The inputs of queued ships, encrypted, by receipt id. */
export class Queue {
  readonly #sealed: Collection<[nonce: string, tag: string, text: string]>;
  #key: Buffer | undefined;

  constructor(store: Store) {
    this.#sealed = store.collection('queue');
  }

  unlock(key: Buffer): void {
    this.#key = key;
  }

  get isUnlocked(): boolean {
    return this.#key !== undefined;
  }

  get receiptIds(): string[] {
    return this.#sealed.entries().map(([id]) => id);
  }

  add(receiptId: string, call: QueuedCall): void {
    if (!this.#key) throw new Error('the queue is locked');
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(Buffer.from(receiptId));
    const text = Buffer.concat([cipher.update(JSON.stringify(call)), cipher.final()]);
    this.#sealed.set(receiptId, [
      nonce.toString('base64'),
      cipher.getAuthTag().toString('base64'),
      text.toString('base64'),
    ]);
  }

  /** Undefined if the entry was altered, or sealed with another key. */
  read(receiptId: string): QueuedCall | undefined {
    const [nonce, tag, text] = this.#sealed.get(receiptId)?.map((part) => Buffer.from(part, 'base64')) ?? [];
    if (!this.#key || !nonce || !tag || !text) return undefined;
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, nonce)
        .setAAD(Buffer.from(receiptId))
        .setAuthTag(tag);
      return JSON.parse(Buffer.concat([decipher.update(text), decipher.final()]).toString()) as QueuedCall;
    } catch {
      return undefined;
    }
  }

  remove(receiptId: string): void {
    this.#sealed.delete(receiptId);
  }
}
