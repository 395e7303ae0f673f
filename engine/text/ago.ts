import { plural } from './visible.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function ago(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, span]) => milliseconds >= span) ?? [];
  return unit && length ? `${plural(Math.floor(milliseconds / length), unit)} ago` : 'moments ago';
}
