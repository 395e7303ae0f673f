import Big from 'big.js';
import { SECOND } from '../../../engine/durations.ts';
import { withPlainNumbers } from '../../../engine/exact-json.ts';
import { isObject, parseObject, type Json } from '../../../engine/json.ts';
import { parseAmount } from '../../../engine/policy/amount.ts';
import { compileGlob } from '../../../engine/policy/glob.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Tripwire } from '../../../engine/policy/schema.ts';
import { formatMoney } from '../../../engine/text/money.ts';
import { startOfDay } from '../../protocol/day.ts';
import { isPermitted, type Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Halt } from '../halt/halt.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

interface TripwireUses {
  store: Store;
  clock: Clock;
  halt: Halt;
  policy(): Policy;
  /** A tripwire has fired, or cannot do its job. */
  notify(title: string, body: string): void;
}

/** The figure at a dotted path; a number in the path picks from a list, and JSON text is looked into. */
function figureAt(result: Json, path: string): Big | undefined {
  let value: Json | undefined = result;
  for (const key of path.split('.')) {
    const holder: Json | undefined = typeof value === 'string' ? parseObject(value) : value;
    value = Array.isArray(holder) ? holder[Number(key)] : isObject(holder) ? holder[key] : undefined;
  }
  if (typeof value === 'number') return new Big(value);
  const [, before, after, digits] =
    (typeof value === 'string' && /^([-+−]?)\$?(-?)(.*)$/.exec(value.trim())) || [];
  return parseAmount(digits)?.times(after || (before && before !== '+') ? -1 : 1);
}

interface DailyCost {
  day: number;
  cost: string;
  /** The names that the role was given later that day. The cost counts for them too. */
  renamedTo?: string[];
}

/** Halts a role, or everyone, when the policy's `tripwires` say so. */
export class Tripwires {
  readonly #uses: TripwireUses;
  /** By role. */
  readonly #costs: Collection<DailyCost>;
  /** When each counted call was made: by wire, and then by role if the wire pauses single roles. */
  readonly #moments = new Map<Tripwire, Map<string, number[]>>();
  /** The wires whose figure was missing from a result, so that the founder is told only once. */
  readonly #reportedBlind = new WeakSet<Tripwire>();

  constructor(uses: TripwireUses) {
    this.#uses = uses;
    this.#costs = uses.store.collection('tripwire-costs');
  }

  /** Call on a resume, or the calls that tripped a wire would trip it again on the next call. */
  forgetCalls(): void {
    this.#moments.clear();
  }

  #watching(when: Tripwire['when'], role: string | undefined): Tripwire[] {
    const wires = this.#uses.policy().tripwires.filter((wire) => wire.when === when);
    // A wire that pauses whichever role trips it has nothing to pause for an agent with no role.
    return wires.filter((wire) =>
      wire.role ? wire.role === role : wire.halt !== 'role' || role !== undefined,
    );
  }

  #fire(wire: Tripwire, role: string | undefined, cause: string): void {
    const { halt, notify } = this.#uses;
    const target = (wire.halt ?? (wire.role ? 'role' : 'all')) === 'role' ? role : undefined;
    if (halt.denialFor(target)) return;
    halt.stop(cause, 'a tripwire', target);
    notify(target ? `A tripwire paused ${target}` : 'A tripwire halted all agents', cause);
  }

  /** Takes each call's receipt once, when it is decided. */
  noteCall(receipt: Receipt): void {
    const isDenial = !isPermitted(receipt) && receipt.code !== 'halted' && receipt.code !== 'paused';
    if (isDenial) this.#count('denials', receipt.role);
    else if (receipt.verb === 'ship' && isPermitted(receipt) && !receipt.retry_of)
      this.#count('ships', receipt.role);
  }

  #count(when: 'denials' | 'ships', role: string | undefined): void {
    const now = this.#uses.clock.now();
    for (const wire of this.#watching(when, role)) {
      const byRole = this.#moments.get(wire) ?? new Map<string, number[]>();
      const key = wire.halt === 'role' ? (role ?? '') : '';
      const moments = [...(byRole.get(key) ?? []).filter((at) => now - at < (wire.within ?? 0)), now];
      this.#moments.set(wire, byRole.set(key, moments));
      const span = `${(wire.within ?? 0) / SECOND} seconds`;
      if (wire.over.lt(moments.length))
        this.#fire(wire, role, `${moments.length} ${when} within ${span}; the tripwire allows ${wire.over}.`);
    }
  }

  /** Today's model costs: all of them, or those that count for `role`. */
  #costsToday(role?: string): [string, DailyCost][] {
    const today = this.#today();
    const costs = this.#costs.entries().filter(([, { day }]) => day >= today);
    return costs.filter(
      ([name, cost]) => role === undefined || name === role || cost.renamedTo?.includes(role),
    );
  }

  #today(): number {
    return startOfDay(this.#uses.clock.now(), this.#uses.policy().timezone);
  }

  /** Makes today's model cost of `from` count for `to` as well. */
  renameRole(from: string, to: string): void {
    for (const [name, entry] of this.#costsToday(from))
      this.#costs.set(name, { ...entry, renamedTo: [...new Set(entry.renamedTo).add(to)] });
  }

  noteModelCost(role: string | undefined, dollars: number): void {
    const day = this.#today();
    const stored = this.#costs.get(role ?? '');
    const earlier = stored && stored.day >= day ? stored : { cost: '0' };
    this.#costs.set(role ?? '', { ...earlier, day, cost: new Big(earlier.cost).plus(dollars).toFixed() });
    for (const wire of this.#watching('model_cost', role)) {
      const costs = this.#costsToday(wire.role || wire.halt === 'role' ? role : undefined);
      const total = costs.reduce((sum, [, { cost }]) => sum.plus(cost), new Big(0));
      const show = (value: Big): string => formatMoney(value.round(2).toFixed(), 'USD');
      const cause = `Models have cost ${show(total)} today; the tripwire allows ${show(wire.over)}.`;
      if (total.gt(wire.over)) this.#fire(wire, role, cause);
    }
  }

  noteLook(role: string | undefined, tool: string, result: Json): void {
    for (const wire of this.#watching('loss', role)) {
      if (!compileGlob(wire.tool?.toLowerCase() ?? '')(tool.toLowerCase())) continue;
      const loss = figureAt(withPlainNumbers(result), wire.path ?? '')?.neg();
      if (loss?.gt(wire.over)) {
        const cause = `${tool} reports a loss of ${loss.toFixed()}; the tripwire allows ${wire.over}.`;
        this.#fire(wire, role, cause);
      } else if (!loss && !this.#reportedBlind.has(wire)) {
        this.#reportedBlind.add(wire);
        const body = `The result of ${tool} has no number at "${wire.path}".`;
        this.#uses.notify('A tripwire cannot see its figure', body);
      }
    }
  }
}
