// How every surface speaks of confinement and named ships.
import type { Confinement } from '../confinement.ts';
import type { ShipView } from '../mandates.ts';
import { plural } from '../text.ts';

export function confinementText(confinement: Confinement | undefined): string {
  if (!confinement) return 'Its shell commands are not confined.';
  const { by, obstacle } = confinement;
  if (obstacle)
    return `Its shell commands are denied, because they must be confined and cannot be. ${obstacle}`;
  const where = by === 'mandate' ? 'by its mandate' : 'to the project that they start in';
  return `Its shell commands are confined ${where}. Other tools, such as execute_code, are not.`;
}

const times = (count: number): string => ['once', 'twice'][count - 1] ?? `${count} times`;

export const timesARun = (count: number): string => `${times(count)} a run`;

export function seenText({ seen }: ShipView): string {
  if (!seen) return 'not seen in the runs on record';
  const most = seen.runs > 1 ? `, at most ${timesARun(seen.mostInARun)}` : '';
  return `seen ${times(seen.times)} in ${plural(seen.runs, 'run')}${most}`;
}
