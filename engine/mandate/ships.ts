// Named ships: what a mandate lets its job ship without a card, and how often. It is part of engine/decide.ts.
import type { Call } from '../call.ts';
import { unconfinedWarning } from '../confinement/confinement.ts';
import type { Ruling } from '../policy/ruling.ts';
import type { Machine } from '../protection/machine.ts';
import type { Concern } from '../safeguards/judge.ts';
import { maskFor } from '../safeguards/mask.ts';
import { isFileUse, UNKNOWN_PART } from '../safeguards/plain-effect.ts';
import { targetOf } from '../safeguards/tools/describe.ts';
import { visible } from '../text/visible.ts';
import type { MandateState } from './judge.ts';
import type { MadeShip, NamedShip, Ship } from './mandate.ts';

/** For a call that the policy's own rules make a ship. A command is named in full, and a tool with whom it addresses. */
function toolShip({ action, input }: Call, { tool }: Ruling): MadeShip | undefined {
  const ship: Omit<MadeShip, 'name'> = { kinds: ['tool'], times: 1 };
  if (action.kind === 'shell') return action.command ? { ...ship, name: action.command } : undefined;
  if (action.kind !== 'remote' && action.kind !== 'unknown') return undefined;
  const { whole } = targetOf(input);
  return whole ? { ...ship, name: `${tool} ${whole}` } : { ...ship, name: tool, hasAnyInput: true };
}

/** The founder's own rule about an effect has no hazard, and so no name. */
function hazardShips(concerns: readonly Concern[], machine?: Machine): (MadeShip | undefined)[] {
  const byName = Map.groupBy(concerns, ({ hazard }) => hazard && `${hazard.kind} ${hazard.subject}`);
  return [...byName.values()].map((alike) => {
    const [{ hazard, effect }] = alike as [Concern];
    if (!hazard) return undefined;
    // One hazard stands on every file that has a part in it, so files are not counted.
    const acts = alike.reduce(
      (sum, each) => sum + (isFileUse(each.effect) ? 0 : (each.effect.times ?? 1)),
      0,
    );
    return {
      name: hazard.subject,
      kinds: [hazard.kind],
      text: hazard.text,
      times: Math.max(1, acts),
      ...(effect.does === 'use' && hazard.subject === effect.tool && { hasAnyInput: true }),
      ...(unconfinedWarning(alike, machine) && { leavesSandbox: true }),
    };
  });
}

/** Gives one ship for each name. Several safeguards may be about one act. */
export function mergeShips(ships: MadeShip[]): MadeShip[] {
  return [...Map.groupBy(ships, ({ name }) => name).values()].map((alike) => ({
    ...alike.reduce((merged, ship) => ({ ...ship, ...merged })),
    kinds: [...new Set(alike.flatMap(({ kinds }) => kinds))].sort(),
    times: Math.max(...alike.map(({ times }) => times)),
  }));
}

/** All that the policy asks the founder about. Undefined if that is nothing, or if some of it cannot be named. */
export function shipsOf(call: Call, ruling: Ruling, machine?: Machine): MadeShip[] | undefined {
  if (ruling.kind !== 'ask' || call.defaults?.alwaysCard) return undefined;
  const { kind, verb } = ruling.withoutConcerns ?? ruling;
  const own = kind === 'allow' ? [] : [verb === 'ship' ? toolShip(call, ruling) : undefined];
  const ships = [...hazardShips(ruling.concerns ?? [], machine), ...own];
  const mask = maskFor(call.input);
  const isExact = (ship: MadeShip | undefined): ship is MadeShip =>
    ship !== undefined && !ship.name.includes(UNKNOWN_PART) && visible(mask(ship.name)) === ship.name;
  if (!ships.every(isExact)) return undefined;
  return mergeShips(ruling.money ? ships.map((ship) => ({ ...ship, movesMoney: true })) : ships);
}

const names = (named: NamedShip, ship: Ship, isSandboxAsked: boolean): boolean =>
  named.name === ship.name &&
  ship.kinds.every((kind) => named.kinds.includes(kind)) &&
  (named.leavesSandbox === true || !(isSandboxAsked && ship.leavesSandbox));

/** Whether an enforced mandate names every one of the ships, and the run has room for them. A scoped chat has no `job`. */
export function namesShips(
  ships: MadeShip[],
  { job }: Call,
  state: MandateState | undefined,
  isSandboxAsked: boolean,
): boolean {
  if (!job || state?.kind !== 'watched' || state.onDrift !== 'blocked') return false;
  const { mandate, run, isCharged } = state;
  return ships.every((ship) => {
    const named = mandate?.mandate.ships?.find((each) => names(each, ship, isSandboxAsked));
    const used = isCharged ? 0 : (run.ships ?? []).filter((name) => name === ship.name).length;
    return named !== undefined && used + ship.times <= named.perRun;
  });
}

/** What a run is charged for them: a name for each time. */
export const usesOf = (ships: MadeShip[]): string[] =>
  ships.flatMap(({ name, times }) => Array<string>(times).fill(name));
