import { check, type CompiledMandate } from './check.ts';
import { withRefusedTools, withRules } from './edit.ts';
import type { CallFootprint } from './footprint.ts';
import { ruleKey, sortRules, unseenRule, type Mandate, type MandateRule } from './mandate.ts';
import type { Violation } from './violation.ts';

interface Widened {
  mandate: Mandate;
  /** Violations that no rule can allow, so the call would still be blocked. */
  unresolved: Violation[];
}

/** Adds what a blocked call lacked, given the violations that were stored with its drift. */
export function widen(mandate: Mandate, violations: Violation[], how: 'exactly' | 'byPattern'): Widened {
  const added: MandateRule[] = [];
  let { maxWritesPerRun, maxDeletesPerRun } = mandate;
  for (const { [how]: widening } of violations) {
    if (!widening) continue;
    if ('family' in widening) added.push(unseenRule({ ...widening, origin: 'widened' }));
    else {
      if (maxWritesPerRun !== null) maxWritesPerRun = Math.max(maxWritesPerRun, widening.maxWritesPerRun);
      if (widening.maxDeletesPerRun)
        maxDeletesPerRun = Math.max(maxDeletesPerRun ?? 0, widening.maxDeletesPerRun);
    }
  }
  const wider = withRules(mandate, added);
  // A newly allowed file must not use up the write that the job's own output needs.
  const newFiles =
    wider.rules.filter(isChangeRule).length - sortRules(mandate.rules).filter(isChangeRule).length;
  if (maxWritesPerRun !== null)
    maxWritesPerRun = Math.max(maxWritesPerRun, (mandate.maxWritesPerRun ?? 0) + newFiles);
  return {
    mandate: { ...wider, maxWritesPerRun, ...(maxDeletesPerRun !== undefined && { maxDeletesPerRun }) },
    unresolved: violations.filter((violation) => !violation[how]),
  };
}

const isChangeRule = ({ family }: { family: string }): boolean => /^(?:write|move|delete)$/.test(family);

/** A draft without what was widened between `previous` and `undone`. Its other changes stay. */
export function withoutWidening(draft: Mandate, undone: Mandate, previous: Mandate): Mandate {
  const earlier = new Set(previous.rules.map(ruleKey));
  const widened = undone.rules.filter((rule) => rule.origin === 'widened' && !earlier.has(ruleKey(rule)));
  const keys = new Set(widened.map(ruleKey));
  const taken = draft.rules.filter((rule) => rule.origin === 'widened' && keys.has(ruleKey(rule)));
  const rules = draft.rules.filter((rule) => !taken.includes(rule));
  const refusedAgain = taken
    .filter(({ family, text }) => family === 'tools' && previous.refusedTools?.includes(text))
    .map(({ text }) => text);
  const narrower = withRefusedTools({ ...draft, rules }, [...(draft.refusedTools ?? []), ...refusedAgain]);

  // A budget that equals the widened one came from it. Any other grew only by the files that were added.
  const { maxWritesPerRun: writes, maxDeletesPerRun: deletes } = draft;
  if (writes !== null) {
    narrower.maxWritesPerRun =
      writes === undone.maxWritesPerRun
        ? Math.min(writes, previous.maxWritesPerRun ?? writes)
        : Math.max(0, writes - taken.filter(isChangeRule).length);
  }
  if (deletes !== undefined && deletes === undone.maxDeletesPerRun)
    narrower.maxDeletesPerRun = Math.min(deletes, previous.maxDeletesPerRun ?? deletes);
  return narrower;
}

/** The past calls that `before` blocks and `after` allows, each taken as the first of a run. */
export function newlyAllowed<Past extends { footprint: CallFootprint }>(
  before: CompiledMandate,
  after: CompiledMandate,
  past: Past[],
): Past[] {
  const allows = (compiled: CompiledMandate, footprint: CallFootprint): boolean =>
    check(compiled, footprint, undefined, compiled.mandate.confine).length === 0;
  return past.filter(({ footprint }) => !allows(before, footprint) && allows(after, footprint));
}
