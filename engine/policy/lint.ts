// Finds the parts of a policy that load, but probably do not do what their author meant.
import { stricterVerb } from '../call.ts';
import { isOnOfficialGateway, OFFICIAL_APPS } from '../catalog/official-apps.ts';
import { formatPath } from '../document.ts';
import { closest } from '../text/suggest.ts';
import { hostToolName, isArcadeName } from '../tool-name.ts';
import { hasWildcard, compileGlob } from './glob.ts';
import { HOST_TOOLS, type HostSpelling } from './host-tools.ts';
import { lintEffectRules } from './lint-effect-rules.ts';
import { Fit } from './matcher.ts';
import { withoutVersion, type Policy, type Rule } from './policy.ts';
import {
  at,
  matcherFindings,
  nameFault,
  quoted,
  ruleFindings,
  toolFault,
  warning,
  type Fault,
  type Finding,
} from './spelling.ts';

/** A shorter name is too often a tool in its own right to be called a misspelling. */
const SHORTEST_MISSPELLING = 6;
const HAVE_A_TOOLKIT = ['artifact', 'remotetrigger', 'manage_connections'];
const SHELL_NAMES = ['shell', 'sh', 'exec', 'run_command', 'run_shell_command'];

const didYouMean = (match: string | undefined): string | undefined => match && `Did you mean "${match}"?`;

function arcadeToolFault(policy: Policy, tool: string): Fault | undefined {
  const { catalog } = policy;
  const [prefix = ''] = tool.split('.');
  if (!catalog || hasWildcard(prefix) || catalog.tool(tool)?.name.toLowerCase() === tool.toLowerCase())
    return undefined;
  if (!catalog.toolkit(prefix)) {
    if (policy.toolkitOf(prefix) || policy.ruledToolkit(tool)) return undefined;
    const message = `Neither the catalog nor toolkits has the toolkit of ${quoted(tool)}.`;
    return warning(message, didYouMean(closest(prefix, catalog.toolkits)));
  }
  const matches = compileGlob(tool.toLowerCase());
  const names = Object.keys(catalog.verbs);
  if (names.some((name) => matches(name.toLowerCase()))) return undefined;
  return warning(`${quoted(tool)} matches no tool in the catalog.`, didYouMean(closest(tool, names)));
}

/** The policy's name for a tool that a host, or a person, calls `name` in some letter case. */
function policyNameOf(name: string, hosts: readonly HostSpelling[]): string | undefined {
  if (SHELL_NAMES.includes(name)) return 'terminal';
  return hosts.flatMap(({ toolNames }) => [...toolNames]).find(([own]) => own.toLowerCase() === name)?.[1];
}

function hostToolFault(policy: Policy, tool: string, hosts: readonly HostSpelling[]): Fault | undefined {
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
  const meant =
    dotted ?? policyNameOf(name, hosts) ?? (isMisspelt ? closest(name, HOST_TOOLS, 2) : undefined);
  if (meant) return warning(`No tool is known by the name ${quoted(tool)}.`, didYouMean(meant));
  if (policy.ruledToolkit(tool)) return undefined;
  return warning(`A rule governs the host tool "${tool}" only if it has a toolkit.`, 'Add toolkit.');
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

function orderFault(policy: Policy, rule: Rule): Fault | undefined {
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

function* lintRules(policy: Policy, hosts: readonly HostSpelling[]): Generator<Finding> {
  for (const [index, written] of (policy.file.rules ?? []).entries()) {
    const [path, rule] = [['rules', index], policy.rules[index]];
    yield* ruleFindings(written, path, hosts);
    if (!rule || toolFault(rule.tool, hosts)) continue;
    const tool = withoutVersion(rule.tool);
    yield* at(path, orderFault(policy, rule));
    yield* at(path, isArcadeName(tool) ? arcadeToolFault(policy, tool) : hostToolFault(policy, tool, hosts));
  }
}

function* lintLimits(policy: Policy): Generator<Finding> {
  // A company gives its limits to every role, whether or not the role can spend.
  const hasCompanyLimits = policy.file.company && policy.rules.some(({ money }) => money);
  for (const role of policy.roles.values()) {
    const path = ['roles', role.name, 'limits'];
    const limits = policy.file.roles?.[role.name]?.limits;
    if (limits !== undefined && Object.keys(limits ?? {}).length === 0)
      yield { path, message: `${formatPath(path)} is blank, so the role has no limits.` };
    for (const [limit, amount] of Object.entries(limits ?? {})) {
      const place = [...path, limit];
      if (amount === null)
        yield { path: place, message: `${formatPath(place)} is blank, so there is no such limit.` };
    }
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

function* lintNames({ file }: Policy, hosts: readonly HostSpelling[]): Generator<Finding> {
  for (const profile of Object.keys(file.profile_roles ?? {}))
    yield* at(['profile_roles', profile], nameFault(profile));
  for (const [toolkit, prefixes] of Object.entries(file.toolkits ?? {})) {
    for (const name of [toolkit, ...(prefixes ?? [])]) yield* at(['toolkits', toolkit], nameFault(name));
  }
  for (const [index, { tool, path }] of (file.tripwires ?? []).entries()) {
    if (tool) yield* at(['tripwires', index, 'tool'], toolFault(tool, hosts));
    if (path) yield* at(['tripwires', index, 'path'], nameFault(path));
  }
  for (const [name, role] of Object.entries(file.roles ?? {})) {
    for (const [index, { toolkit, verbs, owns }] of (role?.grants ?? []).entries()) {
      const path = ['roles', name, 'grants', index];
      yield* at([...path, 'toolkit'], nameFault(toolkit));
      if (!verbs) yield { path, message: 'This grant has no verbs, so it grants nothing.' };
      const place = [...path, 'owns'];
      if (owns === null)
        yield { path: place, message: 'owns is blank, so this grant covers everything in its toolkit.' };
      yield* matcherFindings(owns ?? {}, place, hosts);
    }
  }
}

/** Until a catalog is at hand, any name may be one of Arcade's, so an unknown one only gets a warning. */
export function* unknownToolkits(policy: Policy): Generator<Finding> {
  const { lacksCatalog } = policy;
  const known = policy.declaredToolkits.union(policy.localToolkits);
  const arcades = lacksCatalog ? OFFICIAL_APPS : (policy.catalog?.toolkits ?? []);
  for (const { name, permissions } of policy.roles.values()) {
    for (const [index, { toolkit }] of permissions.entries()) {
      if (toolkit === '*' || known.has(toolkit) || policy.catalog?.toolkit(toolkit)) continue;
      if (lacksCatalog && (isOnOfficialGateway(toolkit) || nameFault(toolkit))) continue;
      const otherwise = lacksCatalog
        ? 'Sync the catalog to check it.'
        : 'Add its MCP server or command tools first, or declare it under toolkits.';
      yield {
        path: ['roles', name, 'grants', index, 'toolkit'],
        message: `Role "${name}" is granted the unknown toolkit "${toolkit}".`,
        suggestion: didYouMean(closest(toolkit, [...known, ...arcades])) ?? otherwise,
        certain: !lacksCatalog,
      };
    }
  }
}

export function lintPolicy(policy: Policy, hosts: readonly HostSpelling[]): Finding[] {
  return [
    ...lintRules(policy, hosts),
    ...lintLimits(policy),
    ...lintNames(policy, hosts),
    ...lintEffectRules(policy.file),
  ];
}
