// Keeps the chat in step with the waiting cards. It takes one step at a time and then looks again, so that after an
// outage or in a flood it never sends a card that has been settled meanwhile.
import { raiserOf, type Card } from '../../protocol/card.ts';
import type { GateClient } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { ServiceEvent } from '../../protocol/events.ts';
import type { PhoneLink } from '../../protocol/phone-link.ts';
import type { Approver } from '../../protocol/receipt.ts';
import { SECOND } from '../../protocol/text.ts';
import { backoff, pause } from '../../system/backoff.ts';
import { outcomeOf, phoneCard, type PhoneCard } from './card-text.ts';
import { LONGEST_RETRY_PAUSE, type Chat } from './chat.ts';
import { Undeliverable, type Passage } from './messenger.ts';

/** A desktop has this long to say that the founder is there. */
const DESK_GRACE = 2 * SECOND;

interface Delivery {
  card: Card;
  text: PhoneCard;
  /** Of the pages that have been sent. */
  messageIds: string[];
  offer?: ReturnType<Chat['offer']>;
  /** The service refused it, so it waits only at the desk. */
  isGivenUp?: boolean;
}

/** A message that has to be edited once its card is settled. This much is stored, to do that after a restart too. */
interface SentCard {
  messageId: string;
  receiptId?: string;
}

interface SettledCard extends SentCard {
  approver?: Approver;
  page?: Passage[];
}

export class CardMessages {
  readonly #chat: Chat;
  readonly #gate: GateClient;
  readonly #link: PhoneLink;
  /** By card id. */
  readonly #deliveries = new Map<string, Delivery>();
  readonly #settled: SettledCard[];
  /** Askers take turns, so that a flood from one does not hold up another's card until it expires. */
  readonly #lastTurns = new Map<string, number>();
  #turns = 0;
  #news = new AbortController();

  constructor(chat: Chat, gate: GateClient, link: PhoneLink) {
    this.#chat = chat;
    this.#gate = gate;
    this.#link = link;
    this.#settled = link.recall<SentCard[]>('cards') ?? [];
  }

  hear(event: ServiceEvent): void {
    if (event.type === 'card-settled') this.#settle(event.id, event.approver);
    if (event.type.startsWith('card-') || (event.type === 'changed' && event.topic === 'phone'))
      this.#news.abort();
  }

  /** The waiting card that this message is, or is a part of. */
  cardIn(messageId: string): Card | undefined {
    return this.#deliveries.values().find(({ messageIds }) => messageIds.includes(messageId))?.card;
  }

  /** Whether this message is yet to be edited, which takes its buttons away. */
  willEdit(messageId: string): boolean {
    return this.#settled.some((each) => each.messageId === messageId);
  }

  /** Runs until the client is stopped. */
  async run(): Promise<void> {
    const { stop } = this.#chat;
    stop.addEventListener('abort', () => this.#news.abort());
    for (let failures = 0; !stop.aborted;) {
      const { signal: news } = (this.#news = new AbortController());
      try {
        const state = await this.#step();
        failures = 0;
        if (state === 'holding') await pause(SECOND, news);
        if (state === 'idle' && !news.aborted)
          await new Promise((wake) => news.addEventListener('abort', wake));
      } catch {
        await pause(backoff(++failures, LONGEST_RETRY_PAUSE), stop);
      }
    }
  }

  /** New cards go first, since they have a deadline. The buttons of a settled one do nothing meanwhile. */
  async #step(): Promise<'busy' | 'holding' | 'idle'> {
    const unsent = (await this.#gate.invoke('cards.list', {})).filter(({ id }) => !this.#isDone(id));
    const lastTurnOf = (card: Card): number => this.#lastTurns.get(raiserOf(card)) ?? 0;
    const [next] = unsent
      .filter((card) => this.#isDue(card))
      .sort((one, other) => lastTurnOf(one) - lastTurnOf(other));
    const card = unsent.find(({ id }) => this.#deliveries.has(id)) ?? next;
    if (card) await this.#sendPage(this.#deliveries.get(card.id) ?? (await this.#begin(card)));
    else if (this.#settled[0]) await this.#edit(this.#settled[0]);
    else return unsent.length > 0 ? 'holding' : 'idle';
    return 'busy';
  }

  #isDone(cardId: string): boolean {
    const delivery = this.#deliveries.get(cardId);
    return Boolean(
      delivery && (delivery.isGivenUp ?? delivery.messageIds.length === delivery.text.pages.length),
    );
  }

  /** Some desktops never report that they are idle, so half of a card's time counts as away too. */
  #isDue({ raisedAt, expiresAt = Infinity }: Card): boolean {
    if (this.#link.settings().when === 'always') return true;
    const waited = Date.now() - raisedAt;
    return waited > (expiresAt - raisedAt) / 2 || (waited > DESK_GRACE && !this.#link.isFounderAtDesk());
  }

  async #begin(card: Card): Promise<Delivery> {
    const { timezone } = await this.#gate.invoke('status', {});
    const { longestText } = this.#chat.messenger;
    const text = phoneCard(card, { gateName: this.#link.gateName, timezone, longestText });
    const delivery = { card, text, messageIds: [] };
    // This refuses a card that was settled during the last wait, whose event found no delivery.
    await this.#gate.invoke('cards.note', { id: card.id });
    this.#deliveries.set(card.id, delivery);
    this.#lastTurns.set(raiserOf(card), ++this.#turns);
    return delivery;
  }

  /** The buttons go on the last page, which is sent only once all the others have arrived. */
  async #sendPage(delivery: Delivery): Promise<void> {
    const { card, text, messageIds } = delivery;
    const page = text.pages[messageIds.length] ?? [];
    const isLast = messageIds.length + 1 === text.pages.length;
    const answer = (approve: boolean) => () => this.#answer(card, approve);
    if (isLast)
      delivery.offer ??= this.#chat.offer({
        Approve: text.offersApprove ? answer(true) : undefined,
        Deny: answer(false),
      });
    const message = isLast
      ? { passages: [...page, text.question], buttons: delivery.offer?.buttons }
      : { passages: page, isQuiet: true };
    let messageId;
    try {
      messageId = await this.#chat.messenger.send(this.#chat.user, message);
    } catch (error) {
      if (!(error instanceof Undeliverable)) throw error;
      console.error(`A card could not be sent to the phone: ${messageOf(error)}`);
      delivery.isGivenUp = true;
      return;
    }
    messageIds.push(messageId);
    if (!this.#deliveries.has(card.id)) this.#settled.push({ ...sentCardOf(delivery), page });
    this.#remember();
  }

  async #answer({ id }: Card, approve: boolean): Promise<string> {
    await this.#gate.invoke('cards.answer', { id, approve, surface: 'phone' });
    return approve ? 'Approved.' : 'Denied.';
  }

  #settle(cardId: string, approver: Approver | undefined): void {
    const delivery = this.#deliveries.get(cardId);
    if (!delivery) return;
    this.#deliveries.delete(cardId);
    delivery.offer?.withdraw();
    const page = delivery.text.pages[delivery.messageIds.length - 1];
    if (page) this.#settled.push({ ...sentCardOf(delivery), approver, page });
  }

  async #edit({ messageId, receiptId: id, approver, page }: SettledCard): Promise<void> {
    const found = id ? await this.#gate.invoke('receipts.get', { id }).catch(() => undefined) : undefined;
    const reference: Passage[] = id ? [{ style: 'prose', text: `Receipt ${id}` }] : [];
    const passages = [outcomeOf(approver, found?.receipt), ...(page ?? []), ...reference];
    await this.#chat.messenger.edit(this.#chat.user, messageId, { passages }).catch((error: unknown) => {
      // The founder may have deleted the message.
      if (!(error instanceof Undeliverable)) throw error;
    });
    this.#settled.shift();
    this.#remember();
  }

  #remember(): void {
    const waiting = [...this.#deliveries.values()].filter(({ messageIds }) => messageIds.length > 0);
    const settled = this.#settled.map(({ messageId, receiptId }) => ({ messageId, receiptId }));
    this.#link.remember('cards', [...settled, ...waiting.map(sentCardOf)]);
  }
}

const sentCardOf = ({ card, messageIds }: Delivery): SentCard => ({
  messageId: messageIds.at(-1) ?? '',
  receiptId: card.kind === 'call' ? card.receiptId : undefined,
});
