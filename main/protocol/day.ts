import { HOUR } from '../../engine/durations.ts';

export const LONGEST_DAY = 26 * HOUR;

/** The last day that was found. The search is slow, and every money call asks. */
let known = { timeZone: '', start: 0, end: 0 };

/** The first millisecond in `(low, high]` at which `isPast` holds. */
function boundary(low: number, high: number, isPast: (time: number) => boolean): number {
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** When the day that holds `time` began in `timeZone`. Found by search, so that clock changes need no cases. */
export function startOfDay(time: number, timeZone: string): number {
  if (known.timeZone === timeZone && time >= known.start && time < known.end) return known.start;
  const dates = new Intl.DateTimeFormat('en-US', { timeZone });
  const today = dates.format(time);
  const start = boundary(time - LONGEST_DAY, time, (moment) => dates.format(moment) === today);
  const end = boundary(time, time + LONGEST_DAY, (moment) => dates.format(moment) !== today);
  known = { timeZone, start, end };
  return start;
}
