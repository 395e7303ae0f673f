// A policy's safeguards and effect rules, as the founder is shown them.
import { isOldGlobRule } from '../../../engine/policy/old-globs.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { describeRule, type EffectRuleDraft } from '../../../engine/policy/rule-sentences.ts';
import type { EffectRule } from '../../../engine/safeguards/effect-rules.ts';
import { settingFor } from '../../../engine/safeguards/judge.ts';
import { SAFEGUARDS, type Safeguard, type Setting } from '../../../engine/safeguards/kinds.ts';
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
  const settings = SAFEGUARDS.map((kind) => [kind, settingFor(kind, policy, role)]);
  const inEffect = Object.fromEntries(settings) as Record<Safeguard, Setting>;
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
  const settings = SAFEGUARDS.map((kind) => settingFor(kind, policy, role));
  const rules = [...(role?.effectRules ?? []), ...policy.effectRules].map(draftOf);
  return JSON.stringify([settings, rules, policy.file.programs ?? {}]);
}

/** Whether any safeguard or effect rule could make a difference to a call. */
export const judgesEffects = (policy: Policy): boolean =>
  [policy.file, ...Object.values(policy.file.roles ?? {})].some(
    (part) => part?.safeguards ?? part?.effect_rules,
  );

export function safeguardsView(policy: Policy): SafeguardsView {
  return {
    everyone: scopeOf(policy),
    roles: [...policy.roles.values()].map((role) => ({ name: role.name, ...scopeOf(policy, role) })),
    unset: unsetSafeguards(policy),
    hasOldGlobs: policy.file.rules?.some(isOldGlobRule) ?? false,
  };
}
