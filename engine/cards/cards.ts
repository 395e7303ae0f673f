import { randomBytes } from 'node:crypto';
import { Refusal } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Card, CardAnswer } from './card.ts';

export interface CardHandlers {
  /** Called at most once. Throw a `Refusal` if the answer could not take effect. */
  onAnswer(answer: CardAnswer): void | Promise<void>;
  /** The input with nothing masked. */
  rawInput?: JsonObject;
}

export interface CardWatcher {
  raised(card: Card): void;
  settled(id: string): void;
}

export const newCardId = (): string => randomBytes(8).toString('hex');

/** The cards that wait for the founder. Whoever takes a card out first settles it; there is no second time. */
export class Cards {
  readonly #waiting = new Map<string, { card: Card } & CardHandlers>();
  readonly #watcher: CardWatcher;

  constructor(watcher: CardWatcher) {
    this.#watcher = watcher;
  }

  raise(card: Card, handlers: CardHandlers): void {
    this.#waiting.set(card.id, { card, ...handlers });
    this.#watcher.raised(card);
  }

  /** Oldest first. */
  list(): Card[] {
    return [...this.#waiting.values()].map(({ card }) => card);
  }

  get(id: string): { card: Card } & CardHandlers {
    const entry = this.#waiting.get(id);
    if (!entry) throw new Refusal('card_settled', 'That card is no longer waiting.');
    return entry;
  }

  async answer(id: string, answer: CardAnswer): Promise<void> {
    const entry = this.get(id);
    this.#waiting.delete(id);
    try {
      await entry.onAnswer(answer);
    } finally {
      this.#watcher.settled(id);
    }
  }

  /** Takes a card away unanswered. */
  withdraw(id: string): void {
    if (this.#waiting.delete(id)) this.#watcher.settled(id);
  }
}
