import { randomUUID } from 'node:crypto';
import { eventOf, type FloorEvent } from '../../../floor/event.ts';
import type { FeedUpdate } from '../../../floor/live.ts';
import { scrubSpeech } from '../../../floor/scrub.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Activity } from '../../protocol/activity.ts';
import type { Core } from '../../gate/core.ts';

const WATCHED_FOR_MS = 10_000;
const OPENING_RECEIPTS = 200;
const MOST_UNREAD = 10_000;
const MOST_REMARKS = 4000;

/** What has happened since someone began to watch. `dropped` counts the events no longer held. */
interface Watch {
  id: string;
  askedAt: number;
  dropped: number;
  events: FloorEvent[];
}

/** What the Floor is drawn from. While nobody watches, a receipt costs it one comparison. */
export class Feed {
  readonly #core: Core;
  #watch?: Watch;
  /** Thoughts and scrubbed speech. They are a view and not a record, so they stay in memory. */
  readonly #remarks: { event: FloorEvent; workOrder?: string }[] = [];

  constructor(core: Core) {
    this.#core = core;
  }

  receipt(receipt: Receipt): void {
    if (!this.#watch) return;
    const event = eventOf(receipt, this.#core.clock.now());
    if (event) this.#publish(event);
  }

  activity({ kind, at, profile, role, text = '', work_order }: Activity): void {
    if (kind !== 'think' && kind !== 'think_end' && kind !== 'say') return;
    const speech = kind === 'say' ? scrubSpeech(text) : '';
    const event: FloorEvent = speech
      ? { kind: 'say', at, profile, role, text: speech }
      : { kind: kind === 'think' ? kind : 'think_end', at, profile, role };
    if (this.#remarks.push({ event, workOrder: work_order }) > MOST_REMARKS)
      this.#remarks.splice(0, MOST_REMARKS / 2);
    this.#publish(event);
  }

  /** Makes every viewer start over, as when who works here has changed. */
  reset(): void {
    this.#watch = undefined;
  }

  remarksOn(workOrder: string): FloorEvent[] {
    return this.#remarks.flatMap((remark) => (remark.workOrder === workOrder ? [remark.event] : []));
  }

  /** What followed the cursor `after`, or the whole room if that is no longer known. */
  async read(after = ''): Promise<FeedUpdate> {
    const now = this.#core.clock.now();
    const watch = (this.#watch ??= { id: randomUUID(), askedAt: now, dropped: 0, events: [] });
    watch.askedAt = now;
    const cursor = `${watch.id}:${watch.dropped + watch.events.length}`;
    const [id, read] = after.split(':');
    const position = Number(read) - watch.dropped;
    if (id === watch.id && position >= 0)
      return { cursor, now, fresh: false, events: watch.events.slice(position) };
    return { cursor, now, fresh: true, events: await this.#wholeRoom(now) };
  }

  #publish(event: FloorEvent): void {
    const watch = this.#watch;
    if (!watch || event.at - watch.askedAt > WATCHED_FOR_MS) return this.reset();
    if (watch.events.push(event) > MOST_UNREAD)
      watch.dropped += watch.events.splice(0, MOST_UNREAD / 2).length;
  }

  async #wholeRoom(now: number): Promise<FloorEvent[]> {
    const { receipts, cards, badges, policy, halt } = this.#core;
    const recent = (await receipts.page({}, { limit: OPENING_RECEIPTS })).receipts.toReversed();
    const waiting = cards
      .list()
      .flatMap((card) => (card.kind === 'call' && receipts.get(card.receiptId)) || []);
    const past = [...recent, ...waiting].flatMap((receipt) => eventOf(receipt, Date.parse(receipt.ts)) ?? []);
    const remarks = this.#remarks.slice(-OPENING_RECEIPTS).map(({ event }) => event);
    const staff = badges.list().map(({ profile }): FloorEvent => {
      return { kind: 'join', at: now, profile, role: policy.current.roleOf(profile)?.name };
    });
    return [
      // What a clock since set back has stamped would otherwise hold the room still until that time came.
      ...[...past, ...remarks]
        .map((event) => ({ ...event, at: Math.min(event.at, now) }))
        .sort((first, second) => first.at - second.at),
      ...staff,
      { kind: halt.current ? 'halt' : 'resume', at: now },
    ];
  }
}
