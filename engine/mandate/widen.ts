import { check, type CompiledMandate } from './check.ts';
import { sortRules, type Mandate } from './mandate.ts';
import { newRun } from './run.ts';
import type { Shape } from './shape.ts';
import type { Violation } from './violation.ts';

export interface Widened {
  mandate: Mandate;
  /** Violations that no rule can allow, so the call would still be blocked. */
  unresolved: Violation[];
}

/** Adds what a blocked call lacked, given the violations that were stored with its drift. */
export function widen(mandate: Mandate, violations: Violation[], how: 'exactly' | 'byPattern'): Widened {
  const rules = [...mandate.rules];
  let { maxWritesPerRun, maxDeletesPerRun } = mandate;
  for (const { [how]: widening } of violations) {
    if (!widening) continue;
    if ('family' in widening) rules.push({ ...widening, seen: 0, fromHistory: 0, origin: 'widened' });
    else {
      if (maxWritesPerRun !== null) maxWritesPerRun = Math.max(maxWritesPerRun, widening.maxWritesPerRun);
      if (widening.maxDeletesPerRun)
        maxDeletesPerRun = Math.max(maxDeletesPerRun ?? 0, widening.maxDeletesPerRun);
    }
  }
  // A newly allowed file must not use up the write that the job's own output needs.
  const newFiles =
    sortRules(rules).filter(isChangeRule).length - sortRules(mandate.rules).filter(isChangeRule).length;
  if (maxWritesPerRun !== null)
    maxWritesPerRun = Math.max(maxWritesPerRun, (mandate.maxWritesPerRun ?? 0) + newFiles);
  return {
    mandate: {
      ...mandate,
      rules: sortRules(rules),
      maxWritesPerRun,
      ...(maxDeletesPerRun !== undefined && { maxDeletesPerRun }),
    },
    unresolved: violations.filter((violation) => !violation[how]),
  };
}

const isChangeRule = ({ family }: { family: string }): boolean => /^(?:write|move|delete)$/.test(family);

/** The past calls that `before` blocks and `after` allows, each taken as the first of a run. */
export function newlyAllowed<Past extends { shape: Shape }>(
  before: CompiledMandate,
  after: CompiledMandate,
  past: Past[],
): Past[] {
  const allows = (compiled: CompiledMandate, shape: Shape): boolean =>
    check(compiled, shape, newRun(compiled.ground.workdir)).length === 0;
  return past.filter(({ shape }) => !allows(before, shape) && allows(after, shape));
}
