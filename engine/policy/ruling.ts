// What the role policy and its limits say about one call. It is one step of engine/decide.ts.
import type Big from 'big.js';
import type { Denial, DenialCode, ToolDefaults, Verb } from '../call.ts';
import { classify } from '../catalog/classify.ts';
import type { Action } from '../effects/action.ts';
import type { JsonObject } from '../json.ts';
import type { Concern } from '../safeguards/judge.ts';
import { formatMoney } from '../text/money.ts';
import { isArcadeName } from '../tool-name.ts';
import { readMoney, type Money } from './amount.ts';
import { candidateRules, defaultRule, reachableRules } from './candidates.ts';
import { Fit } from './matcher.ts';
import type { Policy, Role, Rule } from './policy.ts';

interface Query {
  /** Undefined when the profile has none. */
  role: Role | undefined;
  tool: string;
  input: JsonObject;
  /** Asked only when a daily limit applies. Absent means nothing. */
  spentToday?: () => Big;
  defaults?: ToolDefaults;
  connector?: Action['connector'];
  /** Asks about the most favourable input: one that is within the limits, and concerns what the role owns. */
  isAnyInput?: boolean;
}

/** What kind of call the policy takes this for. */
interface Classification {
  readonly tool: string;
  readonly verb: Verb | null;
  readonly toolkit: string | null;
  readonly rule: string | null;
  /** The call closes a position or ends an exposure, so limits do not apply and it may be approved during a halt. */
  readonly exit: boolean;
  readonly money?: Money;
  /** Why the amount of a money call cannot be told. */
  readonly unreadable?: string;
  /** What safeguards and effect rules ask about or deny. Absent when there is nothing. */
  readonly concerns?: readonly Concern[];
  /** What the rules and the role alone had said. It is set beside `concerns`. */
  readonly withoutConcerns?: { readonly kind: Answer['kind']; readonly verb: Verb | null };
}

export type Limit = 'per_call' | 'per_day';

/** `over-limit` is a denial that the founder may lift for one call, if the role has `over_limit: card`. */
type Answer =
  | { readonly kind: 'allow' | 'ask'; readonly reason: string }
  | { readonly kind: 'over-limit'; readonly code: Limit; readonly reason: string }
  | ({ readonly kind: 'deny' } & Readonly<Denial>);

export type Ruling = Classification & Answer;

/** The ruling on a call that no rule gives a verb. */
export function unclassified(tool: string, answer: Answer): Ruling {
  return { tool, verb: null, toolkit: null, rule: null, exit: false, ...answer };
}

const deny = (code: DenialCode, reason: string): Answer => ({ kind: 'deny', code, reason });

const needsRole = (tool: string): Answer =>
  deny('unknown_role', `${tool} needs a role, and the policy gives this agent none.`);

function checkPermissions(role: Role, toolkit: string, verb: Verb, query: Query): Answer | undefined {
  const all = role.permissionsByToolkit.get(toolkit) ?? role.permissionsByToolkit.get('*') ?? [];
  const permissions = all.filter(({ verbs }) => verbs.includes(verb));
  if (permissions.length === 0) {
    const why = role.denyReasons.get(`${toolkit}.${verb}`) ?? role.denyReasons.get(toolkit);
    return deny('no_grant', `Role ${role.name} may not ${verb} in ${toolkit}${why ? `: ${why}` : '.'}`);
  }
  if (query.isAnyInput || permissions.some(({ owns }) => !owns || owns(query.input) === Fit.sure))
    return undefined;
  return deny(
    'not_owned',
    `Role ${role.name} may ${verb} in ${toolkit} only what it owns, and does not own this.`,
  );
}

function checkLimits(role: Role, money: Money | string, query: Query): Answer | undefined {
  const { name, perCall, perDay } = role;
  if (query.isAnyInput || !(perCall ?? perDay)) return undefined;
  if (typeof money === 'string') return deny('unreadable_amount', `The amount cannot be read: ${money}.`);
  const { amount, currency } = money;
  const show = (value: Big): string => formatMoney(value.toFixed(), currency);
  if (perCall && amount.gt(perCall)) {
    const reason = `${show(amount)} is over role ${name}'s limit of ${show(perCall)} a call.`;
    return { kind: 'over-limit', code: 'per_call', reason };
  }
  if (!perDay) return undefined;
  const total = amount.plus(query.spentToday?.() ?? 0);
  if (total.lte(perDay)) return undefined;
  const reason = `${show(amount)} would bring role ${name} to ${show(total)} today, over its limit of ${show(perDay)}.`;
  return { kind: 'over-limit', code: 'per_day', reason };
}

/** Adds the amount to the ruling on a call that the role is permitted, and holds it to the role's limits. */
function withLimits(permitted: Ruling, rule: Rule, query: Query): Ruling {
  if (!rule.money && !rule.exit) return permitted;
  const { exit = false } = rule;
  const money = rule.money && readMoney(rule.money, query.input);
  return {
    ...permitted,
    exit,
    ...(typeof money === 'string' ? { unreadable: money } : { money }),
    ...(money && query.role && !exit ? checkLimits(query.role, money, query) : undefined),
  };
}

/**
 * A toolkit that the policy does not name gives a role no verb that it lacks elsewhere. Its permissions on `*` say
 * which it has, or else all of its permissions.
 */
function mayUseUnlisted(role: Role, verb: Verb): boolean {
  const permissions = role.permissionsByToolkit.get('*') ?? role.permissions;
  return verb === 'look' || permissions.some(({ verbs }) => verbs.includes(verb));
}

function applyToUnlisted(policy: Policy, tool: string, query: Query): Ruling {
  const { role, defaults } = query;
  const setting = policy.file.unlisted_host_tools ?? 'allow';
  const reason = `No rule names ${tool}.`;
  const answer: Answer =
    setting === 'deny' ? deny('no_rule', reason) : { kind: setting === 'card' ? 'ask' : 'allow', reason };
  if (!defaults) return unclassified(tool, answer);

  const rule = defaultRule(tool, defaults);
  const { verb } = rule;
  const call = { tool, verb, toolkit: rule.toolkit ?? null, rule: rule.name, exit: false };
  if (!role && policy.roles.size > 0) return { ...call, ...needsRole(tool) };
  if (answer.kind === 'deny') return { ...call, ...answer };
  if (role && !mayUseUnlisted(role, verb))
    return { ...call, ...deny('no_grant', `Role ${role.name} may not ${verb} in ${rule.toolkit}.`) };
  // `approval: mandate` covers only what the role's permissions name, so this ship always gets a card.
  const needsCard = verb === 'ship' || setting === 'card';
  return withLimits({ ...call, kind: needsCard ? 'ask' : 'allow', reason }, rule, query);
}

function isGoverned(policy: Policy, tool: string, defaults?: ToolDefaults): boolean {
  const rules = policy.rulesNaming(tool);
  if (!defaults) return isArcadeName(tool) || rules.some((rule) => rule.toolkit);
  const toolkit = defaults.toolkit.toLowerCase();
  return (
    policy.declaredToolkits.has(toolkit) ||
    policy.permittedToolkits.has(toolkit) ||
    rules.some((rule) => rule.toolkit || rule.tool !== '*')
  );
}

const STRICTNESS = { allow: 0, ask: 1, 'over-limit': 2, deny: 3 };

/** The call must pass every one of `rulings`, which are ordered strictest verb first. */
function strictestOf(rulings: Ruling[]): Ruling | undefined {
  const [first] = rulings;
  if (!first || rulings.length === 1) return first;
  const strictest = rulings.reduce((one, other) =>
    STRICTNESS[other.kind] > STRICTNESS[one.kind] ? other : one,
  );
  if (strictest.kind === 'deny') return strictest;
  const amounts = rulings.flatMap(({ money }) => money ?? []);
  return {
    ...strictest,
    verb: first.verb,
    toolkit: first.toolkit,
    rule: first.rule,
    reason: strictest.kind === 'over-limit' ? strictest.reason : first.reason,
    exit: rulings.every(({ exit }) => exit),
    money: amounts.sort((one, other) => other.amount.cmp(one.amount))[0],
    unreadable: rulings.find(({ unreadable }) => unreadable)?.unreadable,
  };
}

function toolkitFor(policy: Policy, tool: string): string | null {
  return policy.ruledToolkit(tool) ?? (isArcadeName(tool) ? policy.toolkitOf(tool) : undefined) ?? null;
}

function applyRule(rule: Rule, tool: string, toolsToolkit: string | null, role: Role, query: Query): Ruling {
  const { verb } = rule;
  const toolkit = rule.toolkit ?? toolsToolkit;
  const refusal =
    toolkit === null
      ? deny('no_rule', `${tool} belongs to no toolkit that the policy declares.`)
      : checkPermissions(role, toolkit, verb, query);
  if (refusal) return { tool, verb, toolkit, rule: rule.name, exit: false, ...refusal };
  const needsCard = verb === 'ship' && (role.approval === 'card' || query.defaults?.alwaysCard);
  const kind = needsCard ? 'ask' : 'allow';
  const reason = `Role ${role.name} may ${verb} in ${toolkit}.`;
  return withLimits({ tool, verb, toolkit, rule: rule.name, exit: false, kind, reason }, rule, query);
}

function applyRules(policy: Policy, query: Query): Ruling {
  const { role, input, defaults } = query;
  const tool = defaults ? query.tool : policy.canonicalTool(query.tool);
  if (!isGoverned(policy, tool, defaults)) return applyToUnlisted(policy, tool, query);
  if (!role) return unclassified(tool, needsRole(tool));

  const toolkit = toolkitFor(policy, tool);
  const rules = candidateRules(policy, tool, input, defaults);
  const strictest = strictestOf(rules.map((rule) => applyRule(rule, tool, toolkit, role, query)));
  if (strictest) return strictest;
  const lacksCatalog = policy.lacksCatalog && isArcadeName(tool);
  const hint = lacksCatalog ? ', and no Arcade catalog has been synced or imported' : '';
  return { ...unclassified(tool, deny('no_rule', `No rule covers this call of ${tool}${hint}.`)), toolkit };
}

export function applyPolicy(policy: Policy, query: Query): Ruling {
  if (query.defaults || !query.connector) return applyRules(policy, query);

  // A connector is a host tool too, so its toolkit and verb only add to what the policy says about host tools.
  const { app, tool } = query.connector;
  const verb = tool === undefined ? 'ship' : classify(`${app}.${tool}`).verb;
  const ruling = applyRules(policy, { ...query, defaults: { toolkit: policy.toolkitOf(app) ?? app, verb } });
  if (ruling.kind === 'deny') return ruling;
  const asHostTool = applyRules(policy, query);
  if (asHostTool.kind === 'deny') return { ...ruling, ...deny(asHostTool.code, asHostTool.reason) };
  return asHostTool.kind === 'ask' && ruling.kind === 'allow' ? { ...ruling, kind: 'ask' } : ruling;
}

/** Whether a rule, the catalog or the tool's own definition says what the tool as a whole does. */
export function isClassed(policy: Policy, ruling: Ruling, { defaults, connector }: Query): boolean {
  // A connector's verb is itself read from its name.
  if (connector) return isGoverned(policy, ruling.tool);
  return isGoverned(policy, ruling.tool, defaults) || ruling.verb === 'look' || ruling.verb === 'draft';
}

/** Tightens a ruling by the concerns about its call. What is asked about is a ship, so the role must be one that ships. */
export function withConcerns(policy: Policy, ruling: Ruling, concerns: Concern[], query: Query): Ruling {
  const [first] = concerns;
  if (!first || ruling.kind === 'deny') return ruling;
  const { role, defaults } = query;
  const { toolkit, tool, kind, verb } = ruling;
  const withoutConcerns = { kind, verb };
  const ship = { ...ruling, verb: 'ship', rule: first.rule, exit: false, concerns, withoutConcerns } as const;
  if (first.setting === 'deny')
    return { ...ship, ...deny('safeguard', `The founder's policy does not allow this: ${first.text}.`) };
  const isPermissionNeeded = role && toolkit !== null && isGoverned(policy, tool, defaults);
  const refusal = isPermissionNeeded ? checkPermissions(role, toolkit, 'ship', query) : undefined;
  if (refusal) return { ...ship, ...refusal, reason: `${first.text}. ${refusal.reason}` };
  return ship.kind === 'over-limit' ? ship : { ...ship, kind: 'ask', reason: `${first.text}.` };
}

/** The rules that can give a call of the tool its verb, whoever makes it. */
export function classingRules(policy: Policy, tool: string, defaults?: ToolDefaults): Rule[] {
  if (isGoverned(policy, tool, defaults)) return reachableRules(policy, tool, defaults);
  return defaults ? [defaultRule(tool, defaults)] : [];
}

/** One ruling for each rule that some input of the tool reaches, with limits and ownership left aside. */
export function possibleRulings(
  policy: Policy,
  role: Role | undefined,
  spelling: string,
  defaults?: ToolDefaults,
): Ruling[] {
  const tool = defaults ? spelling : policy.canonicalTool(spelling);
  const query = { role, tool, input: {}, defaults, isAnyInput: true };
  if (!role || !isGoverned(policy, tool, defaults)) return [applyPolicy(policy, query)];
  const toolkit = toolkitFor(policy, tool);
  return reachableRules(policy, tool, defaults).map((rule) => applyRule(rule, tool, toolkit, role, query));
}

/** The verbs with which some input would let the role call the tool, halt and limits aside. */
export function usableVerbs(...question: Parameters<typeof possibleRulings>): Verb[] {
  const rulings = possibleRulings(...question);
  return [...new Set(rulings.flatMap(({ kind, verb }) => (kind !== 'deny' && verb) || []))];
}
