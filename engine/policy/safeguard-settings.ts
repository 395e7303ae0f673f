// Which safeguards and effect rules hold for a role.
import type { EffectRule } from '../safeguards/effect-rules.ts';
import { SAFEGUARDS, type Safeguard, type Setting } from '../safeguards/kinds.ts';
import type { Policy, Role } from './policy.ts';

/** A role's own setting comes before the one for everyone. A safeguard that is not set allows. */
export function settingFor(kind: Safeguard, policy: Policy, role: Role | undefined): Setting {
  return role?.safeguards[kind] ?? policy.file.safeguards?.[kind] ?? 'allow';
}

export function settingsOf(policy: Policy, role: Role | undefined): Record<Safeguard, Setting> {
  const settings = SAFEGUARDS.map((kind) => [kind, settingFor(kind, policy, role)]);
  return Object.fromEntries(settings) as Record<Safeguard, Setting>;
}

/** In the order in which they are tried. */
export const effectRulesOf = (policy: Policy, role: Role | undefined): EffectRule[] => [
  ...(role?.effectRules ?? []),
  ...policy.effectRules,
];

/** Whether a safeguard or an effect rule can stop a call of this role. */
export function isSafeguarded(policy: Policy, role: Role | undefined): boolean {
  const ofRules = effectRulesOf(policy, role).map(({ setting }) => setting);
  return [...Object.values(settingsOf(policy, role)), ...ofRules].some((setting) => setting !== 'allow');
}

/** Whether a safeguard or an effect rule can stop anyone's call. If not, no call needs to be analysed. */
export const judgesEffects = (policy: Policy): boolean =>
  [undefined, ...policy.roles.values()].some((role) => isSafeguarded(policy, role));
