import { randomUUID } from 'node:crypto';
import { SECOND } from '../../../engine/durations.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Activity } from '../../protocol/activity.ts';
import type { Card } from '../../protocol/card.ts';
import type { FeedUpdate, FloorEvent } from '../../protocol/floor.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import { eventOf } from './floor-events.ts';
import { scrubSpeech } from './scrub.ts';

/** With no read for this long, nobody is watching. */
const WATCH_SPAN = 10 * SECOND;
const OPENING_RECEIPTS = 200;
const MOST_UNREAD = 10_000;
const MOST_REMARKS = 4000;

export interface FeedParts {
  clock: Clock;
  receipts: Receipts;
  cards: { list(): Card[] };
  badges: { list(): { profile: string }[] };
  policy: { readonly current: Policy };
  halt: { readonly current: object | undefined };
}

/** What has happened since someone began to watch. `dropped` counts the events no longer held. */
interface Watch {
  id: string;
  askedAt: number;
  dropped: number;
  events: FloorEvent[];
}

/** What the Floor is drawn from. While nobody watches, a receipt costs it one comparison. */
export function floorFeed({ clock, receipts, cards, badges, policy, halt }: FeedParts) {
  let watch: Watch | undefined;
  /** Thoughts and scrubbed speech. They are only for watching, so they are never stored. */
  const remarks: { event: FloorEvent; workOrder?: string }[] = [];

  function noteReceipt(receipt: Receipt): void {
    if (!watch) return;
    const event = eventOf(receipt, clock.now());
    if (event) publish(event);
  }

  function noteActivity({ kind, at, profile, role, text = '', work_order }: Activity): void {
    if (kind !== 'think' && kind !== 'think_end' && kind !== 'say') return;
    const speech = kind === 'say' ? scrubSpeech(text) : '';
    const event: FloorEvent = speech
      ? { kind: 'say', at, profile, role, text: speech }
      : { kind: kind === 'think' ? kind : 'think_end', at, profile, role };
    if (remarks.push({ event, workOrder: work_order }) > MOST_REMARKS) remarks.splice(0, MOST_REMARKS / 2);
    publish(event);
  }

  /** Makes every viewer read the whole room again, for example after a badge was issued. */
  function reset(): void {
    watch = undefined;
  }

  function remarksOn(workOrder: string): FloorEvent[] {
    return remarks.flatMap((remark) => (remark.workOrder === workOrder ? [remark.event] : []));
  }

  /** What followed the cursor `after`, or the whole room if that is no longer known. */
  async function read(after = ''): Promise<FeedUpdate> {
    const now = clock.now();
    watch ??= { id: randomUUID(), askedAt: now, dropped: 0, events: [] };
    watch.askedAt = now;
    const cursor = `${watch.id}:${watch.dropped + watch.events.length}`;
    const [id, seen] = after.split(':');
    const position = Number(seen) - watch.dropped;
    if (id === watch.id && position >= 0)
      return { cursor, now, fresh: false, events: watch.events.slice(position) };
    return { cursor, now, fresh: true, events: await wholeRoom(now) };
  }

  function publish(event: FloorEvent): void {
    if (!watch || event.at - watch.askedAt > WATCH_SPAN) return reset();
    if (watch.events.push(event) > MOST_UNREAD)
      watch.dropped += watch.events.splice(0, MOST_UNREAD / 2).length;
  }

  async function wholeRoom(now: number): Promise<FloorEvent[]> {
    const recent = (await receipts.page({}, { limit: OPENING_RECEIPTS })).receipts.toReversed();
    const waiting = cards
      .list()
      .flatMap((card) => (card.kind === 'call' && receipts.get(card.receiptId)) || []);
    const past = [...recent, ...waiting].flatMap((receipt) => eventOf(receipt, Date.parse(receipt.ts)) ?? []);
    const said = remarks.slice(-OPENING_RECEIPTS).map(({ event }) => event);
    const staff = badges.list().map(({ profile }): FloorEvent => {
      return { kind: 'join', at: now, profile, role: policy.current.roleOf(profile)?.name };
    });
    return [
      // If the clock was set back, an event stamped in the future would freeze the room until that time.
      ...[...past, ...said]
        .map((event) => ({ ...event, at: Math.min(event.at, now) }))
        .sort((first, second) => first.at - second.at),
      ...staff,
      { kind: halt.current ? 'halt' : 'resume', at: now },
    ];
  }

  return { noteReceipt, noteActivity, reset, remarksOn, read };
}
