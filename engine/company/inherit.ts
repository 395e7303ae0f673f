// What a company's first policy takes over from the policy that it replaces.
import { canonicalJson, isObject, type Json, type JsonObject } from '../json.ts';
import { hasWildcard } from '../policy/glob.ts';
import type { HandEdit } from './hand-edits.ts';
import { parsePolicyData, renderPolicy } from './policy-text.ts';

const SETTINGS_KEPT = ['timezone', 'shared_principal', 'unlisted_host_tools'];

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const objectAt = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const toolkitOf = ({ toolkit }: JsonObject): string => String(toolkit).toLowerCase();

/** A host tool that no rule names passes freely, so dropping its rules would loosen the policy. */
function inheritHostRules(old: JsonObject, next: JsonObject, mainRole: string | undefined): HandEdit[] {
  const present = new Set(objectsIn(next.rules).map(canonicalJson));
  const all = objectsIn(old.rules).filter(
    (rule) => !String(rule.tool).includes('.') && !present.has(canonicalJson(rule)),
  );
  const governed = new Set(all.filter(({ toolkit }) => toolkit).map(({ tool }) => String(tool)));
  // A pattern that starts with a wildcard would also decide the company's Arcade tools.
  const isKept = (tool: string): boolean => governed.has(tool) && !hasWildcard(tool.slice(0, 1));
  const rules = all.filter(({ tool }) => isKept(String(tool)));
  next.rules = [...objectsIn(next.rules), ...rules];

  const mainGrants = objectsIn(objectAt(objectAt(old.roles)[mainRole ?? '']).grants);
  const toolkits = new Set(rules.filter(({ toolkit }) => toolkit).map(toolkitOf));
  const grants = [...toolkits].flatMap((toolkit) =>
    mainGrants
      .filter((grant) => [toolkit, '*'].includes(toolkitOf(grant)))
      .map((grant) => ({ ...grant, toolkit })),
  );
  for (const role of Object.values(objectAt(next.roles)).map(objectAt)) {
    const own = objectsIn(role.grants);
    role.grants = [
      ...grants.filter(({ toolkit }) => !own.some((grant) => grant.toolkit === toolkit)),
      ...own,
    ];
  }
  return [...governed].map((tool) => ({
    place: `rules[${tool}]`,
    ...(isKept(tool)
      ? { change: 'every role gets what your main profile had', fate: 'kept' }
      : { change: 'add it to the spec to keep it', fate: 'lost' }),
  }));
}

/** `mainRole` is the main profile's role in the previous policy. */
export function inherit(
  previous: string,
  generated: string,
  mainRole?: string,
): { text: string; edits: HandEdit[] } {
  const [old, next] = [parsePolicyData(previous), parsePolicyData(generated)];
  const edits = inheritHostRules(old, next, mainRole);
  const kept: JsonObject = {};
  const keep = (place: string, value: Json): void => {
    kept[place] = value;
    edits.push({ place, change: JSON.stringify(value), fate: 'kept' });
  };
  for (const key of SETTINGS_KEPT) if (old[key] && !next[key]) keep(key, old[key]);

  const hasRole = ({ role }: JsonObject): boolean =>
    !role || Object.hasOwn(objectAt(next.roles), String(role));
  const tripwires = objectsIn(old.tripwires);
  if (tripwires.some(hasRole)) keep('tripwires', tripwires.filter(hasRole));
  for (const { role, when } of tripwires.filter((tripwire) => !hasRole(tripwire)))
    edits.push({ place: `tripwires[${when}]`, change: `its role ${role} is gone`, fate: 'lost' });

  const { toolkits, connect, profile_roles, roles, rules, ...head } = next;
  const merged = { ...head, ...kept, toolkits, connect, profile_roles, roles, rules } as JsonObject;
  return { text: renderPolicy(merged), edits };
}
