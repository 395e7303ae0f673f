// What `date` prints, for the common formats and for days counted from today.
import type { Clock } from '../disk.ts';
import { optionTable, readArguments } from '../options.ts';

// Each kind of `date` prints nothing when it is given the other's options.
const GNU = optionTable('-u --utc -I? -d= --date=');
const BSD = optionTable('-u -I? -v=');
const MINUTE = 60_000;
const UNITS = new Map([
  ['minute', MINUTE],
  ['hour', 60 * MINUTE],
  ['day', 24 * 60 * MINUTE],
  ['week', 7 * 24 * 60 * MINUTE],
]);
const NAMED_TIMES = new Map([
  ['now', '0 days'],
  ['today', '0 days'],
  ['yesterday', '-1 day'],
  ['tomorrow', '1 day'],
  ['last week', '-1 week'],
]);
const BSD_UNITS: Record<string, string> = { M: 'minute', H: 'hour', d: 'day', w: 'week' };

/** Where the field of each directive stands in `2026-10-31T08:05:09`. */
const FIELDS: Record<string, [number, number]> = {
  Y: [0, 4],
  y: [2, 4],
  m: [5, 7],
  d: [8, 10],
  F: [0, 10],
  H: [11, 13],
  M: [14, 16],
  S: [17, 19],
  R: [11, 16],
  T: [11, 19],
};

/** In milliseconds, for GNU's `7 days ago` and BSD's `-7d`. */
function distance(text: string, isBsd: boolean): number | undefined {
  const pattern = isBsd ? /^([-+]\d{1,4})([MHdw])$/ : /^([-+]?\d{1,4}) ([a-z]+?)s?( ago)?$/;
  const [, count, unit = '', ago] = pattern.exec((!isBsd && NAMED_TIMES.get(text)) || text) ?? [];
  const length = UNITS.get(isBsd ? (BSD_UNITS[unit] ?? '') : unit);
  return length && length * Number(count) * (ago ? -1 : 1);
}

/** Undefined for any other use. */
export function dateOutput(args: string[], { now, isBsd }: Clock): string | undefined {
  const parsed = readArguments(args, isBsd ? BSD : GNU, isBsd);
  const [format, ...others] = [...parsed.operands, ...parsed.values('-I').map((unit) => (unit ? '' : '+%F'))];
  const [time, ...moreTimes] = parsed.values('-d', '--date', '-v');
  const shift = time === undefined ? 0 : distance(time, isBsd);
  if (!parsed.understood || !format?.startsWith('+') || shift === undefined) return undefined;
  if (others.length + moreTimes.length > 0 || /%(?![YymdFHMSRTs])/.test(format)) return undefined;
  const moment = new Date(now.getTime() + shift);
  const offset = parsed.has('-u', '--utc') ? 0 : moment.getTimezoneOffset() * MINUTE;
  const written = new Date(moment.getTime() - offset).toISOString();
  return format.slice(1).replace(/%(.)/g, (_, letter: string) => {
    const field = FIELDS[letter];
    return field ? written.slice(...field) : String(Math.floor(moment.getTime() / 1000));
  });
}
