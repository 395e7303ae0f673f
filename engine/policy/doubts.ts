// Parts of a policy that load but probably do not do what their author meant.
import { hostToolName, stricterVerb } from '../call.ts';
import { formatPath } from '../document.ts';
import { closest } from '../text/suggest.ts';
import { hasWildcard, compileGlob } from './glob.ts';
import { CLAUDE_CODE_NAMES, HOST_TOOLS } from './host-tools.ts';
import { Fit } from './matcher.ts';
import { withoutVersion, type Policy, type Rule } from './policy.ts';
import { at, matcherFindings, nameFault, quoted, ruleFindings, toolFault, type Finding } from './wording.ts';

type Doubt = Omit<Finding, 'path'>;

/** A shorter name is too often a tool in its own right to be called a misspelling. */
const SHORTEST_MISSPELLING = 6;
const HAVE_A_TOOLKIT = ['artifact', 'remotetrigger', 'manage_connections'];
const OTHER_NAMES = new Map([
  ...[...CLAUDE_CODE_NAMES].map(([name, tool]) => [name.toLowerCase(), tool] as const),
  ...['shell', 'sh', 'exec', 'run_command', 'run_shell_command'].map((name) => [name, 'terminal'] as const),
]);

const didYouMean = (match: string | undefined): string | undefined => match && `Did you mean "${match}"?`;

function arcadeToolDoubt(policy: Policy, tool: string): Doubt | undefined {
  const { catalog } = policy;
  const [prefix = ''] = tool.split('.');
  if (!catalog || hasWildcard(prefix) || catalog.tool(tool)?.name.toLowerCase() === tool.toLowerCase())
    return undefined;
  if (!catalog.toolkit(prefix)) {
    if (policy.toolkitOf(prefix) || policy.rulesNaming(tool).some(({ toolkit }) => toolkit)) return undefined;
    const message = `Neither the catalog nor toolkits has the toolkit of ${quoted(tool)}.`;
    return { message, suggestion: didYouMean(closest(prefix, catalog.toolkits)) };
  }
  const matches = compileGlob(tool.toLowerCase());
  const names = Object.keys(catalog.verbs);
  if (names.some((name) => matches(name.toLowerCase()))) return undefined;
  return {
    message: `${quoted(tool)} matches no tool in the catalog.`,
    suggestion: didYouMean(closest(tool, names)),
  };
}

function hostToolDoubt(policy: Policy, tool: string): Doubt | undefined {
  const name = hostToolName(tool);
  const [stem = ''] = name.split(/[*?[]/);
  // These tools bring a toolkit of their own.
  const owners = [...policy.localToolkits, 'connectors'];
  if (owners.some((toolkit) => stem.startsWith(`${toolkit}_`)) || HAVE_A_TOOLKIT.includes(name))
    return undefined;
  if (hasWildcard(name) && (stem === '' || policy.toolkitOf(stem))) return undefined;

  const dotted =
    policy.catalog?.tool(tool.replace('_', '.'))?.name ?? (policy.catalog?.toolkit(name) && `${tool}.*`);
  const isMisspelt = name.length >= SHORTEST_MISSPELLING && !hasWildcard(name) && !HOST_TOOLS.includes(name);
  const meant = dotted ?? OTHER_NAMES.get(name) ?? (isMisspelt ? closest(name, HOST_TOOLS, 2) : undefined);
  if (meant)
    return { message: `No tool is known by the name ${quoted(tool)}.`, suggestion: didYouMean(meant) };
  if (policy.rulesNaming(tool).some(({ toolkit }) => toolkit)) return undefined;
  return {
    message: `A rule governs the host tool "${tool}" only if it has a toolkit.`,
    suggestion: 'Add toolkit.',
  };
}

/** Whether `earlier` takes every call that `later` would. A pattern stands in for the inputs that it matches. */
function shadows(earlier: Rule, later: Rule): boolean {
  if (!earlier.input) return true;
  const keys = Object.keys(earlier.writtenInput ?? {});
  const [key = ''] = keys;
  const patterns = [later.writtenInput?.[key]].flat();
  const isTaken = (pattern: unknown): boolean =>
    typeof pattern === 'string' && pattern !== '!' && earlier.input?.({ [key]: pattern }) === Fit.sure;
  return keys.length === 1 && patterns.length > 0 && patterns.every(isTaken);
}

function orderDoubt(policy: Policy, rule: Rule): Doubt | undefined {
  const naming = policy.rulesNaming(withoutVersion(rule.tool));
  const earlier = naming.slice(0, Math.max(0, naming.indexOf(rule))).find((other) => shadows(other, rule));
  if (!earlier) return undefined;
  // The strict setting pins every tool after the spec's own rules, which are meant to win.
  const isPinned = policy.file.company?.setting === 'strict';
  const isStricter = !isPinned && stricterVerb(earlier.verb, rule.verb) !== earlier.verb;
  return rule.input || rule.money || rule.exit || isStricter
    ? { message: `This rule never applies: ${earlier.name} matches first.`, suggestion: 'Move it up.' }
    : undefined;
}

function* ruleDoubts(policy: Policy): Generator<Finding> {
  for (const [index, written] of (policy.file.rules ?? []).entries()) {
    const [path, rule] = [['rules', index], policy.rules[index]];
    yield* ruleFindings(written, path);
    if (!rule || toolFault(rule.tool)) continue;
    const tool = withoutVersion(rule.tool);
    yield* at(path, orderDoubt(policy, rule));
    yield* at(path, tool.includes('.') ? arcadeToolDoubt(policy, tool) : hostToolDoubt(policy, tool));
  }
}

function* limitDoubts(policy: Policy): Generator<Finding> {
  // A company gives its limits to every role, whether or not the role can spend.
  const hasCompanyLimits = policy.file.company && policy.rules.some(({ money }) => money);
  for (const role of policy.roles.values()) {
    const path = ['roles', role.name, 'limits'];
    const limits = policy.file.roles?.[role.name]?.limits;
    if (limits !== undefined && Object.keys(limits ?? {}).length === 0)
      yield { path, message: `${formatPath(path)} is blank, so the role has no limits.` };
    for (const [limit] of Object.entries(limits ?? {}).filter(([, amount]) => amount === null))
      yield {
        path: [...path, limit],
        message: `${formatPath([...path, limit])} is blank, so there is no such limit.`,
      };
    if (!(role.perCall ?? role.perDay)) continue;

    const currencies = policy.currenciesOf(role);
    if (currencies.length > 1) {
      const message = `The limits of "${role.name}" add ${currencies.join(' and ')} together, with no conversion.`;
      yield { path, message, suggestion: 'Use a role for each.' };
    }
    if (currencies.length === 0 && !hasCompanyLimits) {
      yield {
        path,
        message: `No rule with an amount covers a tool of "${role.name}", so its limits count nothing but command tools that have their own.`,
        suggestion: 'Add amount to the rule of each tool that moves money.',
      };
    }
  }
}

function* nameDoubts({ file }: Policy): Generator<Finding> {
  for (const profile of Object.keys(file.profile_roles ?? {}))
    yield* at(['profile_roles', profile], nameFault(profile));
  for (const [toolkit, prefixes] of Object.entries(file.toolkits ?? {})) {
    for (const name of [toolkit, ...(prefixes ?? [])]) yield* at(['toolkits', toolkit], nameFault(name));
  }
  for (const [index, { tool, path }] of (file.tripwires ?? []).entries()) {
    if (tool) yield* at(['tripwires', index, 'tool'], toolFault(tool));
    if (path) yield* at(['tripwires', index, 'path'], nameFault(path));
  }
  for (const [name, role] of Object.entries(file.roles ?? {})) {
    for (const [index, { toolkit, verbs, owns }] of (role?.grants ?? []).entries()) {
      const path = ['roles', name, 'grants', index];
      yield* at([...path, 'toolkit'], nameFault(toolkit));
      if (!verbs) yield { path, message: 'This grant has no verbs, so it grants nothing.' };
      if (owns === null)
        yield {
          path: [...path, 'owns'],
          message: 'owns is blank, so this grant covers everything in its toolkit.',
        };
      yield* matcherFindings(owns ?? {}, [...path, 'owns']);
    }
  }
}

export function doubtsAbout(policy: Policy): Finding[] {
  return [...ruleDoubts(policy), ...limitDoubts(policy), ...nameDoubts(policy)];
}
