import { stricterVerb, VERBS, type ToolDefaults } from '../call.ts';
import { classify } from '../catalog/classify.ts';
import type { JsonObject } from '../json.ts';
import { hasWildcard } from './glob.ts';
import { Fit } from './matcher.ts';
import type { Policy, Rule } from './policy.ts';

function catalogRule({ catalog }: Policy, tool: string): Rule | undefined {
  const [prefix = '', action] = tool.split('.');
  if (action === undefined || !catalog?.toolkit(prefix)) return undefined;
  const listed = catalog.tool(tool)?.verb;
  const verb = listed ?? classify(tool).verb;
  return { name: `${listed ? 'catalog' : 'catalog-name'}:${verb}`, tool, verb };
}

export function defaultRule(tool: string, { verb, exit, amount, toolkit }: ToolDefaults): Rule {
  const money = amount === undefined ? undefined : { path: amount };
  return { name: `tool:${verb}`, tool, verb, exit, money, toolkit: toolkit.toLowerCase() };
}

/** A rule for a tool that brings its own verb. Only a rule that names the tool exactly may loosen that verb. */
function withDefaults(rule: Rule, defaults?: ToolDefaults): Rule {
  if (!defaults) return rule;
  const own = defaultRule(rule.tool, defaults);
  const mayLoosen = !hasWildcard(rule.tool) && !defaults.alwaysCard;
  return {
    ...rule,
    verb: mayLoosen ? rule.verb : stricterVerb(rule.verb, own.verb),
    exit: rule.exit ?? own.exit,
    money: rule.money ?? own.money,
    toolkit: rule.toolkit ?? own.toolkit,
  };
}

function fallbackRule(policy: Policy, tool: string, defaults?: ToolDefaults): Rule | undefined {
  return defaults ? defaultRule(tool, defaults) : catalogRule(policy, tool);
}

/** The rules that some input of the tool can reach, in the order in which they are tried. */
export function reachableRules(policy: Policy, tool: string, defaults?: ToolDefaults): Rule[] {
  const named = policy.rulesNaming(tool).map((rule) => withDefaults(rule, defaults));
  const unconditional = named.findIndex((rule) => !rule.input);
  if (unconditional >= 0) return named.slice(0, unconditional + 1);
  const fallback = fallbackRule(policy, tool, defaults);
  return fallback ? [...named, fallback] : named;
}

function isStricter(rule: Rule, other: Rule): boolean {
  const order = VERBS.indexOf(rule.verb) - VERBS.indexOf(other.verb);
  return (
    order > 0 || Boolean(rule.money && !other.money) || (order === 0 && !rule.exit && Boolean(other.exit))
  );
}

/**
 * The rules that a call must satisfy, strictest first; empty if none classes it. Usually that is the first
 * match alone. An input that only nearly or doubtfully fits a rule is held to both that rule and the next.
 */
export function candidateRules(
  policy: Policy,
  tool: string,
  input: JsonObject,
  defaults?: ToolDefaults,
): Rule[] {
  const doubtful: Rule[] = [];
  const near: Rule[] = [];
  let certain: Rule | undefined;
  for (const named of policy.rulesNaming(tool)) {
    const rule = withDefaults(named, defaults);
    const fit = rule.input?.(input) ?? Fit.sure;
    // Nothing is stricter than a plain ship, so doubt about one changes nothing.
    if (fit === Fit.sure || (fit === Fit.doubtful && rule.verb === 'ship' && !rule.exit)) {
      certain = rule;
      break;
    }
    if (fit !== Fit.no) (fit === Fit.doubtful ? doubtful : near).push(rule);
  }
  const last = certain ?? fallbackRule(policy, tool, defaults);
  if (!last) return [];
  if (doubtful.length + near.length === 0) return [last];
  return [...near.filter((rule) => isStricter(rule, last)), last, ...doubtful].sort(
    (first, second) => VERBS.indexOf(second.verb) - VERBS.indexOf(first.verb),
  );
}
