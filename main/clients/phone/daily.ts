import type { GateClient } from '../../protocol/client.ts';
import type { PhoneLink } from '../../protocol/phone-link.ts';
import { MINUTE } from '../../protocol/text.ts';
import { pause } from '../../system/backoff.ts';
import { logError } from '../../system/log.ts';

/** The date, such as 2026-03-10, once `time` has passed on it in that zone. */
export function dayThatIsDue(now: number, time: string, timeZone: string): string | undefined {
  // Sweden's format is the ISO one, which sorts as text.
  const [day, clock = ''] = new Date(now).toLocaleString('sv-SE', { timeZone }).split(' ');
  return clock >= time ? day : undefined;
}

/** Sends the summary once a day until `stop`. If the gate or the service is down at that time, it goes later that day. */
export async function sendDaily(
  link: PhoneLink,
  gate: GateClient,
  send: () => Promise<boolean>,
  stop: AbortSignal,
) {
  async function sendIfDue(): Promise<void> {
    const { daily_at: time } = link.settings();
    const day = time && dayThatIsDue(Date.now(), time, (await gate.invoke('status', {})).timezone);
    if (day && day !== link.recall('daily') && day !== lastDay && (await send()))
      link.remember('daily', (lastDay = day));
  }
  /** Kept here too, since a full disk forgets it. */
  let lastDay: string | undefined;
  while (!stop.aborted) {
    await sendIfDue().catch(logError);
    await pause(MINUTE - (Date.now() % MINUTE), stop);
  }
}
