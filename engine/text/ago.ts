import { DAY, HOUR, MINUTE } from '../durations.ts';
import { plural } from './visible.ts';

const UNITS = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE });

/** "3 minutes" or "2 days", rounded down. Undefined under a minute. */
export function roughDuration(milliseconds: number): string | undefined {
  const [unit, length] = UNITS.find(([, span]) => milliseconds >= span) ?? [];
  return unit && length ? plural(Math.floor(milliseconds / length), unit) : undefined;
}

export const ago = (milliseconds: number): string => `${roughDuration(milliseconds) ?? 'moments'} ago`;
