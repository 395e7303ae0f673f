import { z } from 'zod';
import { Refusal } from '../../engine/errors.ts';
import { sha256 } from '../../engine/json.ts';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';
import { command } from './command.ts';
import type { Core } from './core.ts';
import type { Route } from '../protocol/events.ts';

/** News that is too important for a passing notification, and so is stored until the founder has read it. */
export interface Notice {
  id: string;
  at: number;
  title: string;
  lines: string[];
  route: Route;
}

type NoticeText = Pick<Notice, 'title' | 'lines' | 'route'>;

export const LOSS_TITLE = 'The store was damaged, and part of it is lost';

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

export function announceNotice({ events }: Core, { title, lines, route }: NoticeText): void {
  events.emit({ type: 'notice', title, body: lines.join(' '), route });
}

export function raiseNotice(core: Core, text: NoticeText): void {
  announceNotice(core, text);
  storeNotice(core.store, core.clock.now(), text);
  core.events.changed('notices', 'status');
}

export function noticeCommands({ store, events }: Core) {
  return {
    'notices.list': command({ access: 'local', input: z.object({}), run: () => unreadNotices(store) }),
    'notices.dismiss': command({
      access: 'local',
      input: z.object({ id: z.string() }),
      run({ id }) {
        if (!noticesIn(store).get(id)) throw new Refusal('not_found', `There is no notice ${id}.`);
        noticesIn(store).delete(id);
        events.changed('notices', 'status');
      },
    }),
  };
}
