import type Big from 'big.js';
import type { DenialCode, Verb } from '../call.ts';
import type { JsonObject } from '../json.ts';
import type { ToolDefaults } from '../tools/tool.ts';
import { formatMoney } from '../text/money.ts';
import { readMoney, type Money } from './amount.ts';
import { candidateRules, defaultRule, reachableRules } from './candidates.ts';
import { connectorDefaults, isConnectorBatch } from './connectors.ts';
import { isHarmlessHostTool } from './harmless.ts';
import { Fit } from './matcher.ts';
import type { Grant, Policy, Role, Rule } from './policy.ts';

export interface Query {
  /** Undefined when the profile has none. */
  role: Role | undefined;
  tool: string;
  input: JsonObject;
  halted?: boolean;
  /** Asked only when a daily limit applies. Absent means nothing. */
  spentToday?: () => Big;
  defaults?: ToolDefaults;
}

export interface Decision {
  /** Null when the call is allowed. */
  code: DenialCode | null;
  reason: string;
  tool: string;
  verb: Verb | null;
  toolkit: string | null;
  rule: string | null;
  needsCard: boolean;
  /** A ship that runs with no card because the role has `approval: mandate`. */
  mandate: boolean;
  exit: boolean;
  money?: Money;
  /** Why the amount of a money call cannot be told. */
  unreadable?: string;
}

export const HALTED_REASON =
  'All agents are halted. Only reads are allowed; stop and report what is unfinished.';

export function blankDecision(tool: string, reason: string, code: DenialCode | null = null): Decision {
  return {
    code,
    reason,
    tool,
    verb: null,
    toolkit: null,
    rule: null,
    needsCard: false,
    mandate: false,
    exit: false,
  };
}

const needsRole = (tool: string): string => `${tool} needs a role, and the policy gives this agent none.`;

function deny(decision: Decision, code: DenialCode, reason: string): Decision {
  decision.code = code;
  decision.reason = reason;
  decision.needsCard = decision.mandate = false;
  return decision;
}

function grantsOf({ grantsByToolkit }: Role, toolkit: string | null, verb: Verb): Grant[] {
  const grants = grantsByToolkit.get(toolkit ?? '*') ?? grantsByToolkit.get('*') ?? [];
  return grants.filter(({ verbs }) => verbs.includes(verb));
}

function checkGrants(decision: Decision, role: Role, verb: Verb, input: JsonObject): Decision | undefined {
  const { tool, toolkit } = decision;
  if (toolkit === null)
    return deny(decision, 'no_rule', `${tool} belongs to no toolkit that the policy declares.`);
  const grants = grantsOf(role, toolkit, verb);
  if (grants.length === 0) {
    const why = role.denyReasons.get(`${toolkit}.${verb}`) ?? role.denyReasons.get(toolkit);
    return deny(
      decision,
      'no_grant',
      `Role ${role.name} may not ${verb} in ${toolkit}${why ? `: ${why}` : '.'}`,
    );
  }
  if (grants.some(({ owns }) => !owns || owns(input) === Fit.sure)) return undefined;
  return deny(
    decision,
    'not_owned',
    `Role ${role.name} may ${verb} in ${toolkit} only what it owns, and does not own this.`,
  );
}

function checkLimits(decision: Decision, role: Role, query: Query): Decision | undefined {
  if (decision.exit || !(role.perCall ?? role.perDay)) return undefined;
  if (decision.unreadable)
    return deny(decision, 'unreadable_amount', `The amount cannot be read: ${decision.unreadable}.`);
  if (!decision.money) return undefined;
  const { amount, currency } = decision.money;
  const show = (value: Big): string => formatMoney(value.toFixed(), currency);
  if (role.perCall && amount.gt(role.perCall)) {
    return deny(
      decision,
      'per_call',
      `${show(amount)} is over role ${role.name}'s limit of ${show(role.perCall)} a call.`,
    );
  }
  if (!role.perDay) return undefined;
  const total = amount.plus(query.spentToday?.() ?? 0);
  if (total.lte(role.perDay)) return undefined;
  return deny(
    decision,
    'per_day',
    `${show(amount)} would bring role ${role.name} to ${show(total)} today, over its limit of ${show(role.perDay)}.`,
  );
}

/** Halt, limits and the need for a card, once the role is known to be granted the call. */
function weigh(decision: Decision, rule: Rule, query: Query): Decision {
  const { role, halted = false, defaults } = query;
  decision.exit = rule.exit ?? false;
  const money = rule.money && readMoney(rule.money, query.input);
  if (typeof money === 'string') decision.unreadable = money;
  else decision.money = money;

  const isHaltedChange = halted && rule.verb !== 'look';
  if (isHaltedChange && !decision.exit) return deny(decision, 'halted', HALTED_REASON);
  decision.mandate = rule.verb === 'ship' && role?.approval === 'mandate' && !halted && !defaults?.alwaysCard;
  decision.needsCard ||= isHaltedChange || (rule.verb === 'ship' && !decision.mandate);
  return (role && checkLimits(decision, role, query)) ?? decision;
}

/**
 * A toolkit that the policy does not name gives a role no verb that it lacks elsewhere. Its grants on `*` say
 * which it has, or else all of its grants.
 */
function mayUseUnlisted({ grants, grantsByToolkit }: Role, verb: Verb): boolean {
  return verb === 'look' || (grantsByToolkit.get('*') ?? grants).some(({ verbs }) => verbs.includes(verb));
}

function decideUnlisted(policy: Policy, tool: string, query: Query): Decision {
  const setting = policy.file.unlisted_host_tools ?? 'allow';
  const decision = blankDecision(tool, `No rule names ${tool}.`);
  const rule = query.defaults && defaultRule(tool, query.defaults);
  if (rule) Object.assign(decision, { verb: rule.verb, toolkit: rule.toolkit, rule: rule.name });
  if (rule && !query.role && policy.roles.size > 0) return deny(decision, 'unknown_role', needsRole(tool));
  if (setting === 'deny') return deny(decision, 'no_rule', decision.reason);
  if (rule && query.role && !mayUseUnlisted(query.role, rule.verb))
    return deny(decision, 'no_grant', `Role ${query.role.name} may not ${rule.verb} in ${rule.toolkit}.`);
  decision.needsCard = setting === 'card';
  if (rule) {
    // `approval: mandate` covers what the role is granted, and this tool is in no grant.
    const weighed = weigh(decision, rule, query);
    return weighed.mandate ? { ...weighed, mandate: false, needsCard: true } : weighed;
  }
  return query.halted && !isHarmlessHostTool(tool) ? deny(decision, 'halted', HALTED_REASON) : decision;
}

function isGoverned(policy: Policy, tool: string, defaults?: ToolDefaults): boolean {
  const rules = policy.rulesNaming(tool);
  if (!defaults) return tool.includes('.') || rules.some((rule) => rule.toolkit);
  const toolkit = defaults.toolkit.toLowerCase();
  return (
    policy.declaredToolkits.has(toolkit) ||
    policy.grantedToolkits.has(toolkit) ||
    rules.some((rule) => rule.toolkit || rule.tool !== '*')
  );
}

export const isLimit = ({ code }: Decision): boolean => code === 'per_call' || code === 'per_day';

/** The call must pass every one of `decisions`, which are ordered strictest verb first. */
function strictestOf(decisions: Decision[]): Decision | undefined {
  if (decisions.length < 2) return decisions[0];
  // A limit comes last, because `over_limit: card` can lift it.
  const denial = decisions.find((decision) => decision.code && !isLimit(decision));
  if (denial) return denial;
  return decisions.reduce((merged, other) => ({
    ...merged,
    ...(other.code && !merged.code && { code: other.code, reason: other.reason }),
    needsCard: merged.needsCard || other.needsCard,
    exit: merged.exit && other.exit,
    money:
      other.money && (!merged.money || other.money.amount.gt(merged.money.amount))
        ? other.money
        : merged.money,
    unreadable: merged.unreadable ?? other.unreadable,
  }));
}

function toolkitFor(policy: Policy, tool: string): string | null {
  const ruled = policy.rulesNaming(tool).find((rule) => rule.toolkit)?.toolkit;
  return ruled ?? (tool.includes('.') ? policy.toolkitOf(tool) : undefined) ?? null;
}

function decideByRule(rule: Rule, tool: string, toolkit: string | null, role: Role, query: Query): Decision {
  const decision = blankDecision(tool, `Role ${role.name} may ${rule.verb} in ${rule.toolkit ?? toolkit}.`);
  decision.verb = rule.verb;
  decision.rule = rule.name;
  decision.toolkit = rule.toolkit ?? toolkit;
  return checkGrants(decision, role, rule.verb, query.input) ?? weigh(decision, rule, query);
}

function decideByRules(policy: Policy, query: Query): Decision {
  const { role, input, defaults } = query;
  const tool = defaults ? query.tool : policy.canonicalTool(query.tool);
  if (!isGoverned(policy, tool, defaults)) return decideUnlisted(policy, tool, query);
  if (!role) return blankDecision(tool, needsRole(tool), 'unknown_role');

  const toolkit = toolkitFor(policy, tool);
  const decisions = candidateRules(policy, tool, input, defaults).map((rule) =>
    decideByRule(rule, tool, toolkit, role, query),
  );
  const lacksCatalog = policy.file.catalog && !policy.catalog && tool.includes('.');
  return (
    strictestOf(decisions) ?? {
      ...blankDecision(
        tool,
        `No rule covers this call of ${tool}${lacksCatalog ? ', and no Arcade catalog has been synced or imported' : ''}.`,
        'no_rule',
      ),
      toolkit,
    }
  );
}

/** A connector is a host tool too, so its toolkit and verb only add to what the policy says about host tools. */
function decideConnector(policy: Policy, query: Query, defaults: ToolDefaults): Decision {
  const decision = decideByRules(policy, { ...query, defaults });
  if (decision.code && !isLimit(decision)) return decision;
  const asHostTool = decideByRules(policy, { ...query, halted: false });
  if (asHostTool.code && !isLimit(asHostTool)) return deny(decision, asHostTool.code, asHostTool.reason);
  return asHostTool.needsCard && !decision.code ? { ...decision, needsCard: true, mandate: false } : decision;
}

/** The role policy's answer to one call. */
export function decide(policy: Policy, query: Query): Decision {
  const { tool, input, defaults } = query;
  if (defaults) return decideByRules(policy, query);
  if (isConnectorBatch(tool, input))
    return { ...blankDecision(tool, 'Each call in this batch is decided by itself.'), verb: 'look' };
  const connector = connectorDefaults(policy, tool, input);
  return connector ? decideConnector(policy, query, connector) : decideByRules(policy, query);
}

/** The rules that can give a call of the tool its verb, whoever makes it. */
export function classingRules(policy: Policy, tool: string, defaults?: ToolDefaults): Rule[] {
  if (isGoverned(policy, tool, defaults)) return reachableRules(policy, tool, defaults);
  return defaults ? [defaultRule(tool, defaults)] : [];
}

const widestRoles = new WeakMap<Role, Role>();

/** The role as it is for a call that is within its limits and concerns what it owns. */
function atItsWidest(role: Role): Role {
  const known = widestRoles.get(role);
  if (known) return known;
  const grantsByToolkit = new Map(
    role.grantsByToolkit
      .entries()
      .map(([name, grants]) => [name, grants.map(({ toolkit, verbs }) => ({ toolkit, verbs }))]),
  );
  const widest = { ...role, grantsByToolkit, perCall: undefined, perDay: undefined };
  widestRoles.set(role, widest);
  return widest;
}

/** One decision for each rule that some input of the tool reaches, with halt, limits and ownership left aside. */
export function possibleDecisions(
  policy: Policy,
  ownRole: Role | undefined,
  spelling: string,
  defaults?: ToolDefaults,
): Decision[] {
  const tool = defaults ? spelling : policy.canonicalTool(spelling);
  const role = ownRole && atItsWidest(ownRole);
  const query = { role, tool, input: {}, defaults };
  if (!role || !isGoverned(policy, tool, defaults)) return [decide(policy, query)];
  const toolkit = toolkitFor(policy, tool);
  return reachableRules(policy, tool, defaults).map((rule) => decideByRule(rule, tool, toolkit, role, query));
}

/** The verbs with which some input would let the role call the tool, halt and limits aside. */
export function usableVerbs(
  policy: Policy,
  role: Role | undefined,
  spelling: string,
  defaults?: ToolDefaults,
): Verb[] {
  const decisions = possibleDecisions(policy, role, spelling, defaults);
  return [...new Set(decisions.flatMap(({ code, verb }) => (!code && verb) || []))];
}
