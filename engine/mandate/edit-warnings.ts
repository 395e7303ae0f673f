// Where an edited mandate does less than it seems to: a rule that never matches, or a drop that stops nothing.
import type { Disk } from '../effects/disk.ts';
import { check, compileMandate, type CompiledMandate } from './check.ts';
import { withLinksFollowed, withRules } from './edit.ts';
import type { Observation } from './footprint.ts';
import { isPathFamily, ruleKey, type MandateRule } from './mandate.ts';
import { placeOfRule } from './path-rules.ts';

function rulesBehindLinks({ mandate, base }: CompiledMandate, disk: Disk): string[] {
  // A learned rule already names the place that its links led to, and a delete acts on the link itself.
  return mandate.rules
    .filter(({ family, seen }) => isPathFamily(family) && family !== 'delete' && seen === 0)
    .flatMap((rule) => {
      const real = withLinksFollowed(rule.text, base, disk);
      if (placeOfRule(real, base) === placeOfRule(rule.text, base)) return [];
      return `The rule "${ruleKey(rule)}" never matches, because that path leads to ${real}. Write that instead.`;
    });
}

export function editWarnings(
  compiled: CompiledMandate,
  dropped: MandateRule[],
  past: Observation[],
  disk: Disk,
): string[] {
  const { mandate, base } = compiled;
  const kept = new Set(mandate.rules.map(ruleKey));
  const blocked = past
    .map(({ footprint }) => ({ footprint, count: check(compiled, footprint).length }))
    .filter(({ count }) => count > 0);
  const stopsNothing = (rule: MandateRule): boolean => {
    const restored = compileMandate({ ...withRules(mandate, [rule]), workdir: base.workdir }, disk);
    return blocked.every(({ footprint, count }) => check(restored, footprint).length >= count);
  };
  return dropped
    .filter((rule) => past.length > 0 && rule.seen > 0 && !kept.has(ruleKey(rule)) && stopsNothing(rule))
    .map(ruleKey)
    .map((key) => `Dropping "${key}" stops none of the calls on record. Other rules may allow the same.`)
    .concat(rulesBehindLinks(compiled, disk));
}
