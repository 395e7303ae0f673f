// What the policy makes of a tool that brings its own verb. It asks the code that decides calls, so screens cannot disagree with the gate.
import type { ToolDefaults, Verb } from '../call.ts';
import type { Policy, Role } from '../policy/policy.ts';
import { classingRules, possibleRulings } from '../policy/ruling.ts';
import { isSafeguarded } from '../policy/safeguard-settings.ts';

export interface ToolUser {
  /** Null for every agent, under a policy that has no roles. */
  role: string | null;
  verbs: Verb[];
  /** `sometimes`: it depends on the input. */
  card: 'always' | 'sometimes' | 'never';
  /** Some inputs are denied to it. */
  isPartial: boolean;
  /** A safeguard or an effect rule can stop a call for a path or an address in its input. */
  isSafeguarded?: true;
}

export interface ToolAccess {
  /** The verb of a call whose input no rule singles out. */
  verb: Verb;
  exit: boolean;
  /** One sentence for each rule of the policy that gives the tool a verb. */
  overrides: string[];
  /** Who may call it, halts and limits aside. */
  users: ToolUser[];
}

export function verbInForce(policy: Policy, tool: string, defaults: ToolDefaults): Verb {
  return classingRules(policy, tool, defaults).at(-1)?.verb ?? defaults.verb;
}

function useBy(policy: Policy, role: Role | undefined, tool: string, defaults: ToolDefaults): ToolUser[] {
  const rulings = possibleRulings(policy, role, tool, defaults);
  const permitted = rulings.filter(({ kind }) => kind !== 'deny');
  if (permitted.length === 0) return [];
  const carded = permitted.filter(({ kind }) => kind === 'ask').length;
  const card = carded === 0 ? 'never' : carded === permitted.length ? 'always' : 'sometimes';
  const verbs = [...new Set(permitted.flatMap(({ verb }) => verb ?? []))];
  const user: ToolUser = {
    role: role?.name ?? null,
    verbs,
    card,
    isPartial: permitted.length < rulings.length,
  };
  return [isSafeguarded(policy, role) ? { ...user, isSafeguarded: true } : user];
}

export function accessTo(policy: Policy, tool: string, defaults: ToolDefaults): ToolAccess {
  const rules = classingRules(policy, tool, defaults);
  const written = new Map(policy.rulesNaming(tool).map(({ name, verb }) => [name, verb]));
  const roles = policy.roles.size > 0 ? [...policy.roles.values()] : [undefined];
  return {
    verb: verbInForce(policy, tool, defaults),
    exit: rules.at(-1)?.exit ?? false,
    // A rule with a wildcard cannot loosen a tool. One that tried to is left out, since its verb is not in force.
    overrides: rules
      .filter(({ name, verb }) => written.get(name) === verb)
      .map(
        ({ name, verb, input }) =>
          `The policy's rule “${name}” makes it a ${verb}${input ? ' for some inputs' : ''}.`,
      ),
    users: roles.flatMap((role) => useBy(policy, role, tool, defaults)),
  };
}
