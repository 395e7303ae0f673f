import { randomBytes } from 'node:crypto';
import { Refusal } from '../../../engine/errors.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { approverOf, type Card, type CardAnswer, type UnsentNote } from '../../protocol/card.ts';
import type { ServiceEvent } from '../../protocol/events.ts';
import { headlineOf } from '../../protocol/wording/card-lead.ts';
import type { OpenCall } from '../calls/open-calls.ts';
import type { Events } from '../events.ts';

export interface CardHandlers {
  /** Called at most once. Throw a `Refusal` if the answer could not take effect. */
  onAnswer(answer: CardAnswer): void | Promise<void>;
  /** The call that a call's card asks about. */
  open?: OpenCall;
  /** The input with nothing masked. */
  rawInput?: JsonObject;
  /** The folder with nothing masked. */
  rawFolder?: string;
  /** Other calls reserve and release money while a card waits. */
  spentToday?: () => string;
}

interface WaitingCard extends CardHandlers {
  card: Card;
  /** What the founder has typed for the agent so far. It goes with their answer, on whichever surface that is given. */
  note?: string;
}

export const newCardId = (): string => randomBytes(8).toString('hex');

/** The cards that wait for the founder. Whoever takes a card out first settles it; there is no second time. */
export class Cards {
  readonly #waiting = new Map<string, WaitingCard>();
  /** Notes whose cards went before they could be sent, by card id, until the founder dismisses them. */
  readonly unsentNotes = new Map<string, UnsentNote>();
  readonly #events: Events;

  constructor(events: Events) {
    this.#events = events;
  }

  #announce(event: ServiceEvent): void {
    this.#events.emit(event);
    this.#events.changed('cards', 'status');
  }

  raise(card: Card, handlers: CardHandlers): void {
    this.#waiting.set(card.id, { card, ...handlers });
    this.#announce({ type: 'card-raised', card });
  }

  /** Oldest first. */
  list(): Card[] {
    return [...this.#waiting.values()].map(({ card }) => card);
  }

  /** Oldest first, each with what its role has spent by now. */
  listWithSpend(): Card[] {
    return [...this.#waiting.values()].map(({ card, spentToday }) =>
      card.kind === 'call' && card.money && spentToday
        ? { ...card, money: { ...card.money, spentToday: spentToday() } }
        : card,
    );
  }

  get(id: string): WaitingCard {
    const entry = this.#waiting.get(id);
    if (!entry) throw new Refusal('card_settled', 'That card is no longer waiting.');
    return entry;
  }

  keepNote(id: string, note: string): void {
    this.get(id).note = note;
  }

  /** An answer that names no note, not even an empty one, takes the note that was kept. */
  async answer(id: string, answer: CardAnswer): Promise<void> {
    const entry = this.get(id);
    this.#waiting.delete(id);
    try {
      await entry.onAnswer({ ...answer, note: answer.note ?? entry.note?.trim() });
    } catch (error) {
      this.#keepUnsent(entry);
      this.#announce({ type: 'card-settled', id });
      throw error;
    }
    this.#announce({ type: 'card-settled', id, approver: approverOf(answer) });
  }

  /** Takes a card away unanswered. */
  withdraw(id: string): void {
    const entry = this.#waiting.get(id);
    if (!entry) return;
    this.#waiting.delete(id);
    this.#keepUnsent(entry);
    this.#announce({ type: 'card-settled', id });
  }

  #keepUnsent({ card, note }: WaitingCard): void {
    if (note?.trim()) this.unsentNotes.set(card.id, { id: card.id, title: headlineOf(card), note });
  }
}
