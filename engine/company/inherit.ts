// What a company takes over from the policy that it replaces. It is part of what is generated at every setting.
import { canonicalJson, isObject, type JsonObject } from '../json.ts';
import { hasWildcard } from '../policy/glob.ts';
import { objectAt, parsePolicyData, renderPolicy } from '../policy/policy-text.ts';
import { isArcadeName } from '../tool-name.ts';
import type { HandEdit } from './hand-edits.ts';

export interface Inheritance {
  /** Top-level keys of a policy, such as `timezone`. */
  settings: JsonObject;
  tripwires: JsonObject[];
  /** Rules for host tools such as `terminal`, and the permissions that every role gets for them. */
  rules: JsonObject[];
  grants: JsonObject[];
  /** The roles that are confined, or all of them. */
  confined?: string[] | 'all';
}

const SETTINGS_KEPT = ['timezone', 'shared_principal', 'unlisted_host_tools', 'programs'];
const GIVEN_TO_ALL = { change: 'every role gets what your main profile had', fate: 'kept' } as const;

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const toolkitOf = ({ toolkit }: JsonObject): string => String(toolkit).toLowerCase();
const fitsRolesOf = (policy: JsonObject, { role }: JsonObject): boolean =>
  !role || Object.hasOwn(objectAt(policy.roles), String(role));

export function grantsOfRole(policy: string, role: string | undefined): JsonObject[] {
  return objectsIn(objectAt(objectAt(parsePolicyData(policy).roles)[role ?? '']).grants);
}

/** A host tool that no rule names passes freely, so dropping its rules would loosen the policy. */
function takeHostRules(
  old: JsonObject,
  next: JsonObject,
  mainGrants: JsonObject[],
): Pick<Inheritance, 'rules' | 'grants'> & { report: HandEdit[] } {
  const present = new Set(objectsIn(next.rules).map(canonicalJson));
  const all = objectsIn(old.rules).filter(
    (rule) => !isArcadeName(String(rule.tool)) && !present.has(canonicalJson(rule)),
  );
  const governed = new Set(all.filter(({ toolkit }) => toolkit).map(({ tool }) => String(tool)));
  // A pattern that starts with a wildcard would also decide the company's Arcade tools.
  const isKept = (tool: string): boolean => governed.has(tool) && !hasWildcard(tool.slice(0, 1));
  const rules = all.filter(({ tool }) => isKept(String(tool)));

  const toolkits = new Set(rules.filter(({ toolkit }) => toolkit).map(toolkitOf));
  const grants = [...toolkits].flatMap((toolkit) =>
    mainGrants
      .filter((grant) => [toolkit, '*'].includes(toolkitOf(grant)))
      .map((grant) => ({ ...grant, toolkit })),
  );
  const report = [...governed].map((tool): HandEdit => ({
    place: `rules[${tool}]`,
    ...(isKept(tool) ? GIVEN_TO_ALL : { change: 'add it to the spec to keep it', fate: 'lost' }),
  }));
  const distinct = [...new Map(grants.map((grant) => [canonicalJson(grant), grant])).values()];
  return { rules, grants: distinct, report };
}

/** The safeguards and effect rules that held for the main profile go on holding, for every role. */
function takeSafeguards(
  old: JsonObject,
  next: JsonObject,
  mainRole?: string,
): { settings: JsonObject; report: HandEdit[] } {
  const roles = objectAt(old.roles);
  const main = objectAt(mainRole === undefined ? undefined : roles[mainRole]);
  const written = [old, main].flatMap(({ safeguards }) => Object.entries(objectAt(safeguards)));
  const inEffect = new Map(written.filter(([, setting]) => setting));
  const differing = [...inEffect].filter(([kind, setting]) => setting !== objectAt(next.safeguards)[kind]);
  const rules = [main, old].flatMap(({ effect_rules }) => objectsIn(effect_rules));
  const report = Object.entries(roles).flatMap(([name, role]) =>
    ['safeguards', 'effect_rules']
      .filter((key) => objectAt(role)[key])
      .map((key): HandEdit => ({
        place: `roles.${name}.${key}`,
        ...(name === mainRole ? GIVEN_TO_ALL : { change: 'add them to a role of the company', fate: 'lost' }),
      })),
  );
  const settings = {
    ...(differing.length > 0 && { safeguards: Object.fromEntries(differing) }),
    ...(rules.length > 0 && { effect_rules: rules }),
  };
  return { settings, report };
}

/** If the main profile was confined, every role is. Otherwise a role stays confined where the company has its name. */
function takeConfinement(
  old: JsonObject,
  next: JsonObject,
  mainRole?: string,
): Pick<Inheritance, 'confined'> & { report: HandEdit[] } {
  const names = Object.entries(objectAt(old.roles)).flatMap(([name, role]) =>
    objectAt(role).confine ? name : [],
  );
  const placeOf = (name: string): string => `roles.${name}.confine`;
  if (mainRole !== undefined && names.includes(mainRole))
    return { confined: 'all', report: [{ place: placeOf(mainRole), ...GIVEN_TO_ALL }] };
  const kept = names.filter((role) => fitsRolesOf(next, { role }));
  const report = names.map((name): HandEdit => ({
    place: placeOf(name),
    ...(kept.includes(name)
      ? { change: 'true', fate: 'kept' }
      : { change: 'the company has no such role', fate: 'lost' }),
  }));
  return { ...(kept.length > 0 && { confined: kept }), report };
}

/** `mainGrants` are those of `mainRole`, the main profile's in `previous`. The report says what is taken, and what cannot be. */
export function takeOver(
  previous: string,
  generated: string,
  mainGrants: JsonObject[],
  mainRole?: string,
): { inheritance: Inheritance; report: HandEdit[] } {
  const [old, next] = [parsePolicyData(previous), parsePolicyData(generated)];
  const { rules, grants, report } = takeHostRules(old, next, mainGrants);
  const kept = Object.entries(old).filter(
    ([key, value]) => SETTINGS_KEPT.includes(key) && value && !next[key],
  );
  const ofEffects = takeSafeguards(old, next, mainRole);
  const settings = { ...Object.fromEntries(kept), ...ofEffects.settings };
  const tripwires = objectsIn(old.tripwires).filter((tripwire) => fitsRolesOf(next, tripwire));
  for (const [place, value] of Object.entries({ ...settings, ...(tripwires.length > 0 && { tripwires }) }))
    report.push({ place, change: JSON.stringify(value), fate: 'kept' });
  const { report: ofConfinement, ...confinement } = takeConfinement(old, next, mainRole);
  report.push(
    ...ofEffects.report,
    ...ofConfinement,
    ...orphanedTripwires(generated, objectsIn(old.tripwires)),
  );
  const inheritance = { settings, tripwires, rules, grants, ...confinement };
  return { inheritance, report: report.map((item) => ({ ...item, inherited: true })) };
}

/** Reports the tripwires whose role the generated policy does not have. */
export function orphanedTripwires(generated: string, tripwires: JsonObject[]): HandEdit[] {
  if (tripwires.length === 0) return [];
  const policy = parsePolicyData(generated);
  return tripwires
    .filter((tripwire) => !fitsRolesOf(policy, tripwire))
    .map(({ role, when }) => ({
      place: `tripwires[${when}]`,
      change: `its role ${role} is gone`,
      fate: 'lost',
      inherited: true,
    }));
}

/** Adds what was inherited to a generated policy. Where both say something, the generated policy wins, except on a safeguard. */
export function withInheritance(generated: string, inheritance: Inheritance): string {
  const policy = parsePolicyData(generated);
  const { safeguards: generatedSafeguards, toolkits, connect, profile_roles, roles, rules, ...head } = policy;
  const { safeguards: ownSafeguards, effect_rules, ...settings } = inheritance.settings;
  for (const [name, value] of Object.entries(objectAt(roles))) {
    const role = objectAt(value);
    if (inheritance.confined === 'all' || inheritance.confined?.includes(name)) role.confine = true;
    const own = objectsIn(role.grants);
    const added = inheritance.grants.filter(({ toolkit }) => !own.some((grant) => grant.toolkit === toolkit));
    role.grants = [...added, ...own];
  }
  const tripwires = inheritance.tripwires.filter((tripwire) => fitsRolesOf(policy, tripwire));
  const safeguards = { ...objectAt(generatedSafeguards), ...objectAt(ownSafeguards) };
  return renderPolicy({
    ...head,
    ...Object.fromEntries(Object.entries(settings).filter(([key]) => !head[key])),
    ...(tripwires.length > 0 && { tripwires }),
    ...(Object.keys(safeguards).length > 0 && { safeguards }),
    ...(effect_rules && { effect_rules }),
    toolkits,
    connect,
    profile_roles,
    roles,
    rules: [...objectsIn(rules), ...inheritance.rules],
  } as JsonObject);
}
