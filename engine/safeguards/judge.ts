// What the safeguards and the effect rules say about a call. It is part of the policy's step in engine/decide.ts.
import type { Disk } from '../effects/disk.ts';
import type { Policy, Role } from '../policy/policy.ts';
import { effectRulesOf, settingFor } from '../policy/safeguard-settings.ts';
import { appliesHere, isAboutEffect, isAboutHazard, sentenceUnder, type EffectRule } from './effect-rules.ts';
import type { Safeguard, Setting } from './kinds.ts';
import type { PathScope } from './path-pattern.ts';
import type { EffectReport, Hazard, PlainEffect } from './plain-effect.ts';

/** One effect that a safeguard or an effect rule asks about or denies. */
export interface Concern {
  setting: Exclude<Setting, 'allow'>;
  /** `safeguard:KIND`, or the name of the effect rule. */
  rule: string;
  /** What would happen, in plain words. */
  text: string;
  effect: PlainEffect;
  /** Set where the concern is this hazard, and not the effect as such. */
  hazard?: Hazard;
}

export const SAFEGUARD_RULE = 'safeguard:';

/** A denial always wins. Otherwise the first rule does, so that an exception can stand above the rule that asks. */
const decisive = (rules: EffectRule[]): EffectRule | undefined =>
  rules.find(({ setting }) => setting === 'deny') ?? rules[0];

function* concernsAbout(
  effect: PlainEffect,
  rules: EffectRule[],
  scope: PathScope,
  settingOf: (kind: Safeguard) => Setting,
): Generator<Concern> {
  const aboutEffect = rules.filter((rule) => isAboutEffect(rule, effect, scope));
  const own = decisive(aboutEffect);
  if (own && own.setting !== 'allow')
    yield { setting: own.setting, rule: own.name, text: sentenceUnder(own, effect, scope), effect };
  for (const hazard of effect.hazards ?? []) {
    const isLifting = (rule: EffectRule): boolean =>
      rule === own && rule.setting === 'allow' && !rule.keep_safeguards;
    const rule = decisive(
      rules.filter((each) => isLifting(each) || isAboutHazard(each, hazard, effect, scope)),
    );
    const safeguard = { setting: settingOf(hazard.kind), name: SAFEGUARD_RULE + hazard.kind };
    // A rule can lift a safeguard's card, but never its denial.
    const { setting, name } = safeguard.setting === 'deny' ? safeguard : (rule ?? safeguard);
    if (setting !== 'allow') yield { setting, rule: name, text: hazard.text, effect, hazard };
  }
}

/** Denials come first. Empty when nothing stands in the call's way. */
export function concernsOf(
  report: EffectReport,
  policy: Policy,
  role: Role | undefined,
  disk: Disk,
): Concern[] {
  const scope = { disk, project: report.project };
  const rules = effectRulesOf(policy, role).filter((rule) => appliesHere(rule, scope));
  const settingOf = (kind: Safeguard): Setting => settingFor(kind, policy, role);
  return report.effects
    .flatMap((effect) => [...concernsAbout(effect, rules, scope, settingOf)])
    .sort((first, second) => Number(second.setting === 'deny') - Number(first.setting === 'deny'));
}
