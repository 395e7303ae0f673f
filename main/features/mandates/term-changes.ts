// How the confinement and the named ships of two versions differ, in words.
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { timesARun } from '../../protocol/wording/confinement.ts';

export const NO_LONGER_CONFINED = 'Its mandate will no longer confine its shell commands.';

/** One sentence for each term that differs. */
export function termChanges(before: Mandate | undefined, after: Mandate | undefined): string[] {
  const countIn = (mandate: Mandate | undefined, name: string): number | undefined =>
    mandate?.ships?.find((ship) => ship.name === name)?.perRun;
  const names = new Set([before, after].flatMap((mandate) => mandate?.ships?.map(({ name }) => name) ?? []));
  const ships = [...names].flatMap((name) => {
    const count = countIn(after, name);
    if (count === countIn(before, name)) return [];
    return count ? `"${name}" will need no card, ${timesARun(count)}.` : `"${name}" will need a card again.`;
  });
  if (before?.confine === after?.confine) return ships;
  return [after?.confine ? 'Its mandate will confine its shell commands.' : NO_LONGER_CONFINED, ...ships];
}
