// Keeps what is on screen in step with the waiting cards.
import type { Card } from '../../../protocol/card.ts';
import type { Route } from '../../../protocol/events.ts';
import { clip, visible, visibleLines } from '../../../protocol/text.ts';
import type { Clock } from '../../../system/clock.ts';
import { cardMessage, summaryMessage } from './card-message.ts';
import type { Message, Notifier, Press, Reactions, ShownNotification } from './notifier.ts';

/** More notifications than this at once become one summary. */
const MOST_AT_ONCE = 3;
/** Cards join the summary until none has arrived for this long. */
const BURST_MILLISECONDS = 3000;
const SUMMARY_DELAY_MILLISECONDS = 200;

export interface AnnouncerPorts {
  clock: Clock;
  isDemo: boolean;
  /** Undefined while the tray serves only one gate. */
  gateName?(): string | undefined;
  answer(id: string, approve: boolean): void;
  open(route: Route): void;
  showCardWindow(): void;
  closeCardWindow(): void;
}

export class Announcer {
  readonly #notifier: Notifier;
  readonly #ports: AnnouncerPorts;
  readonly #waiting = new Map<string, Card>();
  readonly #singles = new Map<string, ShownNotification>();
  readonly #summarised = new Set<string>();
  readonly #notices: ShownNotification[] = [];
  #summary?: ShownNotification;
  #lastSummarisedAt = -Infinity;
  #cancelRedraw?: () => void;
  #hasNews = false;

  constructor(notifier: Notifier, ports: AnnouncerPorts) {
    this.#notifier = notifier;
    this.#ports = ports;
    notifier.onReset(() => {
      this.#withdrawAll();
      for (const card of this.#waiting.values()) this.#announce(card);
    });
  }

  get hasCards(): boolean {
    return this.#waiting.size > 0;
  }

  raised(card: Card): void {
    if (this.#waiting.has(card.id)) return;
    this.#waiting.set(card.id, card);
    if (this.#notifier.ability !== 'none') return this.#announce(card);
    // A server that wakes resets the notifier, which announces the card.
    void this.#notifier.wake().then(() => this.#notifier.ability === 'none' && this.#fallBack());
  }

  settled(id: string): void {
    if (!this.#waiting.delete(id)) return;
    this.#singles.get(id)?.withdraw();
    this.#singles.delete(id);
    if (this.#summarised.delete(id)) this.#redrawSummarySoon();
    if (this.#waiting.size === 0) this.#ports.closeCardWindow();
  }

  /** Catches up with the gate's list of waiting cards, when events cannot say what changed. */
  showOnly(cards: Card[]): void {
    const ids = new Set(cards.map(({ id }) => id));
    for (const id of this.#waiting.keys()) if (!ids.has(id)) this.settled(id);
    for (const card of cards) this.raised(card);
  }

  /** News that needs no answer. News `of the app` names no gate. Resolves to whether it was shown. */
  async notice(title: string, body: string, route: Route, kind?: 'of the app'): Promise<boolean> {
    await this.#notifier.wake();
    const shown = this.#show(
      {
        title: (kind ? '' : this.#gateMark) + clip(visible(title), 90),
        body: clip(visibleLines(body), 400),
        buttons: [],
      },
      { pressed: () => this.#ports.open(route), failed: () => undefined },
    );
    if (this.#notices.push(shown) > MOST_AT_ONCE) this.#notices.shift()?.withdraw();
    return shown.delivered;
  }

  stop(): void {
    this.#waiting.clear();
    this.#withdrawAll();
  }

  #withdrawAll(): void {
    for (const shown of [...this.#singles.values(), ...this.#notices.splice(0), this.#summary]) {
      shown?.withdraw();
    }
    this.#singles.clear();
    this.#summarised.clear();
    this.#cancelRedraw?.();
    this.#summary = this.#cancelRedraw = undefined;
    this.#lastSummarisedAt = -Infinity;
  }

  /** It starts a title, because a server may cut the end of one. */
  get #gateMark(): string {
    const name = this.#ports.gateName?.();
    return name ? `[${name}] ` : '';
  }

  #labelled(message: Message): Message {
    return this.#ports.isDemo ? { ...message, title: `Demo: ${message.title}` } : message;
  }

  #show(message: Message, reactions: Reactions): ShownNotification {
    return this.#notifier.show(this.#labelled(message), reactions);
  }

  #announce(card: Card): void {
    if (this.#notifier.ability !== 'buttons') return this.#ports.showCardWindow();
    const inBurst = Math.abs(this.#ports.clock.now() - this.#lastSummarisedAt) < BURST_MILLISECONDS;
    if (this.#singles.size >= MOST_AT_ONCE || (inBurst && this.#summarised.size > 0)) {
      return this.#summarise(card);
    }
    const shown = this.#show(cardMessage(card, this.#notifier.bodySize, this.#gateMark), {
      pressed: (press) => this.#pressed(card, press),
      failed: () => this.#fallBack(),
    });
    this.#singles.set(card.id, shown);
  }

  #pressed({ id }: Card, press: Press): void {
    if (press === 'Approve' || press === 'Deny') this.#ports.answer(id, press === 'Approve');
    else this.#ports.open({ screen: 'cards', id });
  }

  #fallBack(): void {
    if (this.#waiting.size > 0) this.#ports.showCardWindow();
  }

  #summarise(card: Card): void {
    for (const [id, shown] of this.#singles) {
      shown.withdraw();
      this.#summarised.add(id);
    }
    this.#singles.clear();
    this.#summarised.add(card.id);
    // The founder may have dismissed an earlier burst's summary, so a new burst gets a new one.
    this.#hasNews ||= Math.abs(this.#ports.clock.now() - this.#lastSummarisedAt) >= BURST_MILLISECONDS;
    this.#lastSummarisedAt = this.#ports.clock.now();
    this.#redrawSummarySoon();
  }

  #redrawSummarySoon(): void {
    this.#cancelRedraw ??= this.#ports.clock.after(SUMMARY_DELAY_MILLISECONDS, () => this.#redrawSummary());
  }

  #redrawSummary(): void {
    const cards = [...this.#waiting.values()].filter(({ id }) => this.#summarised.has(id));
    if (cards.length < 2 || this.#hasNews) {
      this.#summary?.withdraw();
      this.#summary = undefined;
    }
    this.#cancelRedraw = undefined;
    this.#hasNews = false;
    if (cards.length < 2) {
      // The last of a burst gets its own buttons back.
      this.#summarised.clear();
      return cards.forEach((card) => this.#announce(card));
    }
    const message = summaryMessage(cards, this.#gateMark);
    if (this.#summary) return this.#summary.reword(this.#labelled(message));
    this.#summary = this.#show(message, {
      pressed: () => this.#ports.open({ screen: 'cards' }),
      failed: () => this.#fallBack(),
    });
  }
}
