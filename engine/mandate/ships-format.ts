// The `ships` key of a mandate file. It is a map, because the file's reader takes every item of a list for text.
import { z } from 'zod';
import { visibleJson } from '../text/visible.ts';
import { MOST_SHIPS_A_RUN, SHIP_KINDS, type Mandate, type NamedShip } from './mandate.ts';

const LONGEST_NAME = 300;

export const SHIPS_SCHEMA = z
  .record(
    z.string().min(1).max(LONGEST_NAME),
    z.strictObject({
      per_run: z.int().min(1).max(MOST_SHIPS_A_RUN),
      kinds: z.array(z.enum(SHIP_KINDS)).min(1),
      leaves_sandbox: z.boolean().optional(),
    }),
  )
  .nullish();

const inOrder = (ships: NamedShip[]): NamedShip[] =>
  ships.toSorted((first, second) => (first.name < second.name ? -1 : 1));

export function readShips(written: z.output<typeof SHIPS_SCHEMA>): Pick<Mandate, 'ships'> {
  const ships = Object.entries(written ?? {}).map(([name, ship]): NamedShip => ({
    name,
    kinds: [...new Set(ship.kinds)].sort(),
    perRun: ship.per_run,
    ...(ship.leaves_sandbox && { leavesSandbox: true }),
  }));
  return ships.length > 0 ? { ships: inOrder(ships) } : {};
}

export function renderShips({ ships = [] }: Mandate): string[] {
  const lines = inOrder(ships).map(({ name, perRun, kinds, leavesSandbox }) => {
    const leaves = leavesSandbox ? ', leaves_sandbox: true' : '';
    return `  ${visibleJson(name)}: { per_run: ${perRun}, kinds: [${kinds.join(', ')}]${leaves} }`;
  });
  return lines.length > 0 ? ['ships:', ...lines] : [];
}
