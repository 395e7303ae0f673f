// The changes that a form or a card makes to a policy's safeguards, effect rules and confinement.
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../errors.ts';
import { canonicalJson, type Json, type JsonObject } from '../json.ts';
import { SAFEGUARDS, type Safeguard, type Setting } from '../safeguards/kinds.ts';
import { isOldGlobRule } from './old-globs.ts';
import { objectAt, parsePolicyData, rewrite } from './policy-text.ts';
import type { EffectRuleDraft } from './rule-sentences.ts';

/** A change with no `role` is for everyone. */
export type SafeguardChange =
  /** `null` takes the setting away, so that a role follows everyone's. */
  | { kind: 'set'; role?: string; safeguard: Safeguard; setting: Setting | null }
  /** The rule goes first, so that an exception comes before the rule that asks. */
  | { kind: 'add-rule'; role?: string; rule: EffectRuleDraft }
  | { kind: 'replace-rule'; role?: string; index: number; rule: EffectRuleDraft }
  | { kind: 'remove-rule'; role?: string; index: number }
  | { kind: 'confine'; role: string; confine: boolean }
  /** Sets to `card` every safeguard that is not set for everyone. */
  | { kind: 'upgrade'; dropGlobs?: boolean };

const listAt = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** A rule as a person would write it: `{ deny: read, path: .env }`. */
function asWritten({ name, setting, topics, ...conditions }: EffectRuleDraft): JsonObject {
  const entries = Object.entries({ name, [setting]: topics, ...conditions }).flatMap(([key, value]) => {
    const items = [value ?? []].flat();
    return items.length === 0 ? [] : [[key, items.length === 1 ? items[0] : items]];
  });
  return Object.fromEntries(entries) as JsonObject;
}

/** A key that would be empty is taken out. A new one goes before the long sections, where it is seen. */
function withKey(section: JsonObject, key: string, value: JsonObject | Json[]): JsonObject {
  const entries = Object.entries(section);
  if (Object.keys(value).length === 0) return Object.fromEntries(entries.filter(([name]) => name !== key));
  if (key in section) return { ...section, [key]: value };
  const next = entries.findIndex(([name]) => ['effect_rules', 'rules', 'roles'].includes(name));
  return Object.fromEntries(entries.toSpliced(next < 0 ? entries.length : next, 0, [key, value]));
}

function withSetting(section: JsonObject, safeguard: Safeguard, setting: Setting | null): JsonObject {
  const settings = Object.entries({ ...objectAt(section.safeguards), [safeguard]: setting });
  const kept = settings.filter(([kind]) => setting !== null || kind !== safeguard);
  return withKey(section, 'safeguards', Object.fromEntries(kept));
}

/** `section` is the whole policy, or one role. */
function changeSection(
  section: JsonObject,
  change: Exclude<SafeguardChange, { kind: 'upgrade' }>,
): JsonObject {
  if (change.kind === 'set') return withSetting(section, change.safeguard, change.setting);
  if (change.kind === 'confine') {
    const { confine, ...others } = section;
    if (Boolean(confine) === change.confine) return section;
    return change.confine ? { confine: true, ...others } : others;
  }
  const rules = listAt(section.effect_rules);
  const added = change.kind === 'remove-rule' ? [] : [asWritten(change.rule)];
  if (change.kind === 'add-rule') {
    const others = rules.filter((rule) => canonicalJson([rule]) !== canonicalJson(added));
    return withKey(section, 'effect_rules', [...added, ...others]);
  }
  if (change.index >= rules.length) throw new Refusal('stale', 'That rule is no longer in the policy.');
  return withKey(section, 'effect_rules', rules.toSpliced(change.index, 1, ...added));
}

function upgrade(data: JsonObject, dropGlobs = false): JsonObject {
  const unset = SAFEGUARDS.filter((kind) => objectAt(data.safeguards)[kind] == null);
  const upgraded = unset.reduce((policy, kind) => withSetting(policy, kind, 'card'), data);
  const rules = listAt(data.rules);
  if (!dropGlobs || !rules.some(isOldGlobRule)) return upgraded;
  return { ...upgraded, rules: rules.filter((rule) => !isOldGlobRule(rule)) };
}

function applyChange(data: JsonObject, change: SafeguardChange): JsonObject {
  if (change.kind === 'upgrade') return upgrade(data, change.dropGlobs);
  const { role } = change;
  if (role === undefined) return changeSection(data, change);
  const roles = objectAt(data.roles);
  if (!Object.hasOwn(roles, role)) throw new Refusal('unknown_role', `There is no role "${role}".`);
  return { ...data, roles: { ...roles, [role]: changeSection(objectAt(roles[role]), change) } };
}

/** The text of a policy that loads, with the changes made and its comments and layout kept. */
export function withChanges(text: string, changes: SafeguardChange[]): string {
  const before = parsePolicyData(text);
  const after = changes.reduce(applyChange, before);
  return isDeepStrictEqual(before, after) ? text : rewrite(text, after);
}
