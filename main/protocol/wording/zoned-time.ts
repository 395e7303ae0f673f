import { DAY } from '../text.ts';

/** "Tue 02:05" in a zone that need not be the reader's. A time that is days away gets its date. */
export function zonedTime(at: number, timeZone: string, zone?: 'with zone'): string {
  const date = Math.abs(at - Date.now()) > 5 * DAY ? ({ month: 'short', day: 'numeric' } as const) : {};
  return new Date(at)
    .toLocaleString('en-US', {
      timeZone,
      weekday: 'short',
      ...date,
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
      timeZoneName: zone && 'short',
    })
    .replaceAll(',', '');
}
