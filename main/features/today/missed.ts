// The mark that the tray keeps from the moment when something is missed until the founder says that they have seen it.
import type { Events } from '../../gate/events.ts';
import { Settings } from '../../gate/store/settings.ts';
import type { Store } from '../../gate/store/store.ts';

/** Times, of which 0 is none. */
const defaults = { first: 0, last: 0, seenUntil: 0 };

export function missedMark(store: Store, events: Events) {
  const mark = new Settings(store, { collection: 'missed', document: 'mark', defaults });
  return {
    since: (): number | undefined => mark.values.first || undefined,
    seenUntil: (): number => mark.values.seenUntil,
    note(at: number): void {
      const { first, last, seenUntil } = mark.values;
      if (at <= seenUntil || (first <= at && at <= last)) return;
      mark.set({ first: Math.min(first || at, at), last: Math.max(last, at) });
      if (mark.values.first !== first) events.changed('today');
    },
    /** What was missed after the summary on the founder's screen was made stays marked. */
    markSeen(until: number): void {
      const rest =
        mark.values.last > until ? { first: Math.max(mark.values.first, until) } : { first: 0, last: 0 };
      mark.set({ ...rest, seenUntil: until });
      events.changed('today');
    },
  };
}
