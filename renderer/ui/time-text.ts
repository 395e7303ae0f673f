import { ago, roughDuration, SECOND } from '../../main/protocol/text.ts';

/** `now` is only refreshed this often, so a time that is less far ahead of it may already be past. */
export const CLOCK_STEP = 5 * SECOND;

/** "3 minutes ago", "in 2 hours". */
export function relativeTime(at: number, now: number): string {
  return at > now + CLOCK_STEP ? `in ${roughDuration(at - now) ?? 'under a minute'}` : ago(now - at);
}

/** "4:07", or "1:00:00" from an hour up. Never negative. */
export function countdown(milliseconds: number): string {
  const total = Math.max(0, Math.ceil(milliseconds / SECOND));
  const pad = (part: number): string => String(part).padStart(2, '0');
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  return hours > 0 ? `${hours}:${pad(minutes)}:${pad(seconds)}` : `${minutes}:${pad(seconds)}`;
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function fullTime(at: number | string): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? String(at) : FULL.format(date);
}

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});

/** For a column: the time of day if it is today, and the date too if not. */
export function shortTime(at: number | string): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return String(at);
  return (date.toDateString() === new Date().toDateString() ? CLOCK : DAY).format(date);
}
