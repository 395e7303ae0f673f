// A policy's safeguards and effect rules, as the founder is shown them.
import { isOldGlobRule } from '../../../engine/policy/old-globs.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { describeRule, type EffectRuleDraft } from '../../../engine/policy/rule-sentences.ts';
import { effectRulesOf, settingsOf } from '../../../engine/policy/safeguard-settings.ts';
import type { EffectRule } from '../../../engine/safeguards/effect-rules.ts';
import { SAFEGUARDS, type Safeguard } from '../../../engine/safeguards/kinds.ts';
import type { SafeguardScope, SafeguardsView } from '../../protocol/safeguards.ts';

/** It has no name, because that of a compiled rule may be only its place. */
function draftOf(rule: EffectRule): EffectRuleDraft {
  const { setting, topics, path, host, method, program, keep_safeguards } = rule;
  const [inside, outside, only, where] = [rule.inside, rule.outside, rule.only, rule.in].map(
    (text) => text ?? undefined,
  );
  return { setting, topics, path, inside, outside, host, method, program, only, in: where, keep_safeguards };
}

export const sentenceOf = (rule: EffectRule): string => describeRule(draftOf(rule));

function scopeOf(policy: Policy, role?: Role): SafeguardScope {
  const written = role ? policy.file.roles?.[role.name] : policy.file;
  const inEffect = settingsOf(policy, role);
  return {
    own: Object.fromEntries(Object.entries(written?.safeguards ?? {}).filter(([, setting]) => setting)),
    inEffect,
    open: SAFEGUARDS.filter((kind) => inEffect[kind] === 'allow'),
    rules: (role ?? policy).effectRules.map((rule, index) => ({
      index,
      name: rule.name,
      sentence: sentenceOf(rule),
      rule: { name: written?.effect_rules?.[index]?.name ?? undefined, ...draftOf(rule) },
    })),
  };
}

/** Those that are off only because nobody has set them. One that every role sets for itself does not count. */
export function unsetSafeguards({ file, roles }: Policy): Safeguard[] {
  const isSetByAll = (kind: Safeguard): boolean =>
    roles.size > 0 && roles.values().every(({ safeguards }) => safeguards[kind]);
  return SAFEGUARDS.filter((kind) => !file.safeguards?.[kind] && !isSetByAll(kind));
}

/** All that a policy says about the effects of this role's calls, for comparing two policies. */
export function effectTermsOf(policy: Policy, role: Role | undefined): string {
  const rules = effectRulesOf(policy, role).map(draftOf);
  return JSON.stringify([settingsOf(policy, role), rules, policy.file.programs ?? {}]);
}

export function safeguardsView(policy: Policy): SafeguardsView {
  return {
    everyone: scopeOf(policy),
    roles: [...policy.roles.values()].map((role) => ({ name: role.name, ...scopeOf(policy, role) })),
    unset: unsetSafeguards(policy),
    hasOldGlobs: policy.file.rules?.some(isOldGlobRule) ?? false,
  };
}
