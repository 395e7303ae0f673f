// When the gate was not running. It notes each minute that it is, because a gate that is killed can note nothing.
import { HOUR, MINUTE, SECOND } from '../../../engine/durations.ts';
import type { Store } from '../../gate/store/store.ts';
import { MOST_HOURS } from '../../protocol/today.ts';
import type { Clock } from '../../system/clock.ts';

export const HEARTBEAT = MINUTE;

export interface DownSpan {
  from: number;
  /** Absent while it lasts. */
  to?: number;
  /** After `killed` and `asleep`, `from` may be up to a heartbeat too early. */
  cause: 'stopped' | 'killed' | 'asleep';
}

const keyOf = (time: number): string => `span/${new Date(time).toISOString()}`;

export function downtimeRecords(store: Store, clock: Clock) {
  /** `open` is the span that begins if the gate is not heard from again. */
  const spans = store.collection<DownSpan>('downtime');
  let lastBeat = 0;

  function keep(span: DownSpan): void {
    spans.set(keyOf(span.from), span);
    const oldest = clock.now() - MOST_HOURS * HOUR;
    for (const [key, { to = Infinity }] of spans.entries('span/')) if (to < oldest) spans.delete(key);
  }

  function noteRunning(): void {
    lastBeat = clock.now();
    spans.set('open', { from: lastBeat, cause: 'killed' });
  }

  return {
    start(): void {
      const open = spans.get('open');
      if (open && open.from < clock.now()) keep({ ...open, to: clock.now() });
      noteRunning();
    },
    /** Timers stand still while the machine sleeps, so a beat that is very late means that it has. */
    beat(): void {
      const from = lastBeat;
      noteRunning();
      if (lastBeat - from > HEARTBEAT + 30 * SECOND) keep({ from, to: lastBeat, cause: 'asleep' });
    },
    stop: (): void => spans.set('open', { from: clock.now(), cause: 'stopped' }),
    /** Oldest first. */
    since(time: number, isRunning: boolean): DownSpan[] {
      const open = isRunning ? undefined : spans.get('open');
      return [...spans.values('span/').filter(({ to = Infinity }) => to > time), ...(open ? [open] : [])];
    },
  };
}
