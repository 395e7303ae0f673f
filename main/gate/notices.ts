import { Refusal } from '../../engine/errors.ts';
import { sha256 } from '../../engine/hashes.ts';
import type { Notice } from '../protocol/status.ts';
import type { Clock } from '../system/clock.ts';
import type { Handlers } from './command.ts';
import type { Events } from './events.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';

type NoticeText = Pick<Notice, 'title' | 'lines' | 'route' | 'isLoss'>;

export interface NoticeBoard {
  store: Store;
  clock: Clock;
  events: Events;
}

const noticesIn = (store: Store): Collection<Notice> => store.collection('notices');

/** Oldest first. */
export function unreadNotices(store: Store): Notice[] {
  return noticesIn(store)
    .values()
    .sort((first, second) => first.at - second.at);
}

/** The same words replace an earlier notice, so that a fault found at every start is listed once. */
export function storeNotice(store: Store, at: number, text: NoticeText): void {
  const id = sha256(JSON.stringify(text)).slice(0, 12);
  noticesIn(store).set(id, { id, at, ...text });
}

export function announceNotice(events: Events, { title, lines, route }: NoticeText): void {
  events.emit({ type: 'notice', title, body: lines.join(' '), route });
}

export function raiseNotice({ store, clock, events }: NoticeBoard, text: NoticeText): void {
  announceNotice(events, text);
  storeNotice(store, clock.now(), text);
  events.changed('notices', 'status');
}

export function noticeCommands(store: Store, events: Events) {
  return {
    'notices.list': () => unreadNotices(store),
    'notices.dismiss'({ id }) {
      if (!noticesIn(store).get(id)) throw new Refusal('not_found', `There is no notice ${id}.`);
      noticesIn(store).delete(id);
      events.changed('notices', 'status');
    },
  } satisfies Handlers;
}
