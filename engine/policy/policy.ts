import type Big from 'big.js';
import type { Verb } from '../call.ts';
import type { JsonObject } from '../json.ts';
import { compileEffectRule, type EffectRule } from '../safeguards/effect-rules.ts';
import type { SafeguardSettings } from '../safeguards/rule-schema.ts';
import { hostToolName, isArcadeName } from '../tool-name.ts';
import type { MoneyRule } from './amount.ts';
import type { Catalog } from './catalog.ts';
import { compileGlob, hasWildcard, type Glob } from './glob.ts';
import { compileMatchers, type Matchers } from './matcher.ts';
import type { PolicyFile, RoleEntry, Tripwire } from './schema.ts';

export interface Rule {
  name: string;
  /** The name or glob, as written. */
  tool: string;
  verb: Verb;
  input?: Matchers;
  /** The matchers of `input`, as written. */
  writtenInput?: JsonObject;
  toolkit?: string;
  money?: MoneyRule;
  exit?: boolean;
}

/** One entry under a role's `grants` key. */
interface Permission {
  /** Lower case, or `*`. */
  toolkit: string;
  verbs: Verb[];
  owns?: Matchers;
  writtenOwns?: JsonObject;
}

export interface Role {
  name: string;
  principal: string;
  permissions: Permission[];
  /** For each toolkit that a permission names, all that cover it. Those under `*` cover any other toolkit. */
  permissionsByToolkit: Map<string, Permission[]>;
  approval: 'card' | 'mandate';
  unattended: 'card' | 'deny' | 'queue';
  overLimit: 'deny' | 'card';
  confine: boolean;
  perCall?: Big;
  perDay?: Big;
  denyReasons: Map<string, string>;
  safeguards: SafeguardSettings;
  effectRules: EffectRule[];
}

const REMEMBERED_TOOLS = 20_000;

function compileRule(rule: NonNullable<PolicyFile['rules']>[number], index: number): Rule {
  const inCents = rule.unit === 'cents' || rule.unit === 'minor';
  return {
    name: rule.name ?? `rules[${index}]:${rule.tool}`,
    tool: rule.tool,
    verb: rule.verb,
    input: rule.input ? compileMatchers(rule.input) : undefined,
    writtenInput: rule.input ?? undefined,
    toolkit: rule.toolkit?.toLowerCase(),
    money: rule.amount ? { path: rule.amount, inCents, currency: rule.currency ?? undefined } : undefined,
    exit: rule.exit ?? undefined,
  };
}

const compileEffectRules = ({ effect_rules }: PolicyFile | RoleEntry, place = ''): EffectRule[] =>
  (effect_rules ?? []).map((entry, index) => compileEffectRule(entry, `${place}effect_rules[${index}]`));

function compileRole(file: PolicyFile, name: string, role: RoleEntry): Role {
  const prefix = file.principal_prefix?.replace(/^\/+|\/+$/g, '') || 'agent';
  const permissions = (role.grants ?? []).map(({ toolkit, verbs, owns }) => ({
    toolkit: toolkit.toLowerCase(),
    verbs: verbs ?? [],
    owns: owns ? compileMatchers(owns) : undefined,
    writtenOwns: owns ?? undefined,
  }));
  const permissionsByToolkit = Map.groupBy(permissions, ({ toolkit }) => toolkit);
  for (const [toolkit, own] of permissionsByToolkit)
    if (toolkit !== '*') own.push(...(permissionsByToolkit.get('*') ?? []));
  return {
    name,
    principal: file.shared_principal || (role.principal ?? `${prefix}/${name}`),
    permissions,
    permissionsByToolkit,
    approval: role.approval ?? 'card',
    unattended: role.unattended ?? 'card',
    overLimit: role.over_limit ?? 'deny',
    confine: role.confine ?? false,
    perCall: role.limits?.per_call ?? undefined,
    perDay: role.limits?.per_day ?? undefined,
    denyReasons: new Map(
      Object.entries(role.deny_reasons ?? {}).map(([key, why]) => [key.toLowerCase(), why]),
    ),
    safeguards: role.safeguards ?? {},
    effectRules: compileEffectRules(role, `roles.${name}.`),
  };
}

export const withoutVersion = (tool: string): string =>
  tool.includes('@') ? tool.trim().replace(/@[^@]*$/, '') : tool.trim();

/** A policy file, indexed for deciding. */
export class Policy {
  readonly file: PolicyFile;
  readonly catalog: Catalog | undefined;
  /** The file asks for a catalog, and none has been synced or imported. */
  readonly lacksCatalog: boolean;
  readonly rules: Rule[];
  readonly effectRules: EffectRule[];
  readonly roles: Map<string, Role>;
  readonly tripwires: Tripwire[];
  readonly timezone: string;
  /** Lower-case names from `toolkits` and from rules. */
  readonly declaredToolkits = new Set<string>();
  /** Lower-case names that some role's permissions spell out. */
  readonly permittedToolkits: Set<string>;
  /** Lower-case names of the MCP servers, command tools and other toolkits that are not Arcade's. */
  readonly localToolkits: Set<string>;
  readonly #toolkitByPrefix = new Map<string, string>();
  readonly #profileRoles: Map<string, string>;
  readonly #profileGlobs: [Glob, string][];
  readonly #positionsByName = new Map<string, number[]>();
  readonly #globRules: [Glob, number][] = [];
  readonly #rulesByTool = new Map<string, Rule[]>();

  constructor(file: PolicyFile = {}, catalog?: Catalog, localToolkits: string[] = []) {
    this.file = file;
    this.catalog = catalog;
    this.lacksCatalog = Boolean(file.catalog) && !catalog;
    this.localToolkits = new Set(localToolkits.map((name) => name.toLowerCase()));
    this.rules = (file.rules ?? []).map(compileRule);
    this.effectRules = compileEffectRules(file);
    this.tripwires = file.tripwires ?? [];
    this.timezone = file.timezone ?? 'UTC';
    this.roles = new Map(
      Object.entries(file.roles ?? {}).map(([name, role]) => [name, compileRole(file, name, role ?? {})]),
    );
    this.permittedToolkits = new Set(this.roles.values().flatMap((role) => role.permissionsByToolkit.keys()));
    for (const [name, prefixes] of Object.entries(file.toolkits ?? {})) {
      const toolkit = name.toLowerCase();
      this.declaredToolkits.add(toolkit);
      for (const prefix of [name, ...(prefixes ?? [])])
        this.#toolkitByPrefix.set(prefix.toLowerCase(), toolkit);
    }
    this.#profileRoles = new Map(Object.entries(file.profile_roles ?? {}));
    this.#profileGlobs = [...this.#profileRoles]
      .filter(([pattern]) => hasWildcard(pattern))
      .sort(
        ([first, firstRole], [second, secondRole]) =>
          second.length - first.length || (firstRole < secondRole ? 1 : -1),
      )
      .map(([pattern, role]) => [compileGlob(pattern), role]);
    this.rules.forEach((rule, position) => {
      const name = hostToolName(withoutVersion(rule.tool));
      if (rule.toolkit) this.declaredToolkits.add(rule.toolkit);
      if (hasWildcard(name)) this.#globRules.push([compileGlob(name), position]);
      else this.#positionsByName.set(name, [...(this.#positionsByName.get(name) ?? []), position]);
    });
  }

  roleOf(profile: string): Role | undefined {
    const name =
      this.#profileRoles.get(profile) ??
      (this.roles.has(profile) ? profile : this.#profileGlobs.find(([matches]) => matches(profile))?.[1]);
    return name === undefined ? undefined : this.roles.get(name);
  }

  /** The rules whose `tool` matches, in the file's order. */
  rulesNaming(tool: string): Rule[] {
    const known = this.#rulesByTool.get(tool);
    if (known) return known;
    const name = hostToolName(tool);
    const byGlob = this.#globRules.filter(([matches]) => matches(name) || matches(tool.toLowerCase()));
    const rules = [...(this.#positionsByName.get(name) ?? []), ...byGlob.map(([, position]) => position)]
      .sort((first, second) => first - second)
      .flatMap((position) => this.rules[position] ?? []);
    if (this.#rulesByTool.size >= REMEMBERED_TOOLS) this.#rulesByTool.clear();
    this.#rulesByTool.set(tool, rules);
    return rules;
  }

  /** The policy's name for the toolkit that a dotted tool, or a bare prefix, belongs to. */
  toolkitOf(tool: string): string | undefined {
    const dot = tool.indexOf('.');
    const prefix = (dot < 0 ? tool : tool.slice(0, dot)).toLowerCase();
    return this.#toolkitByPrefix.get(prefix) ?? (this.catalog?.toolkit(prefix) && prefix);
  }

  /** The toolkit that a rule gives the tool. */
  ruledToolkit(tool: string): string | undefined {
    return this.rulesNaming(tool).find((rule) => rule.toolkit)?.toolkit;
  }

  #toolkitInName(tool: string): string | undefined {
    const [prefix = '', action] = tool.toLowerCase().split('.');
    return action === undefined || hasWildcard(prefix) ? undefined : (this.toolkitOf(prefix) ?? prefix);
  }

  /** The currencies in which the role can spend. A rule whose toolkit cannot be told counts too. */
  currenciesOf({ permissions }: Role): string[] {
    const currencies = new Set<string>();
    for (const { money, tool, verb, toolkit: written } of this.rules) {
      if (!money) continue;
      const toolkit = written ?? this.ruledToolkit(tool) ?? this.#toolkitInName(tool);
      const covering = permissions.filter((each) => !toolkit || [toolkit, '*'].includes(each.toolkit));
      if (covering.some(({ verbs }) => verbs.includes(verb))) currencies.add(money.currency ?? 'USD');
    }
    return [...currencies];
  }

  /** What to show the role's limits in. Where they add up several currencies, it names all: "EUR + USD". */
  currencyOf(role: Role): string {
    return this.currenciesOf(role).join(' + ') || 'USD';
  }

  /** Agents sometimes write a name in lower case. A rule for that tool is more likely to have Arcade's own spelling. */
  #asRuleSpells(name: string): string {
    const [position = -1] = this.#positionsByName.get(name) ?? [];
    return withoutVersion(this.rules[position]?.tool ?? name);
  }

  /** One spelling for a tool: `Stripe.CreateRefund@1.0` and `Stripe_CreateRefund` are `Stripe.CreateRefund`. */
  canonicalTool(spelling: string): string {
    const name = withoutVersion(spelling);
    if (isArcadeName(name)) return this.catalog?.tool(name)?.name ?? this.#asRuleSpells(name);
    if (!name.includes('_') || this.#positionsByName.has(hostToolName(name))) return name;
    const dotted = name.replace('_', '.');
    const isArcadeTool =
      this.#positionsByName.has(dotted.toLowerCase()) ||
      this.catalog?.tool(dotted) ||
      (/\.[A-Z]/.test(dotted) && this.toolkitOf(dotted));
    return isArcadeTool ? this.canonicalTool(dotted) : name;
  }
}
