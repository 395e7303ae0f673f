import { formatPath, readDocument, type Path, type Problem, type Reading } from '../document.ts';
import { messageOf } from '../errors.ts';
import { closest, suggest } from '../text/suggest.ts';
import { Catalog } from './catalog.ts';
import { hasWildcard } from './glob.ts';
import { Policy } from './policy.ts';
import { outlineSchema, policySchema, type PolicyFile } from './schema.ts';

export interface LoadOptions {
  /** The text of the file that `catalog: PATH` names. */
  readCatalog?: (path: string) => string;
  /** What `catalog: true` means. */
  synced?: Catalog;
  /** The MCP servers and command tools that have been added. A grant may name them without declaring them. */
  localToolkits?: string[];
  /** The founder has accepted this text, so a toolkit that has since left the catalog does not fail it. */
  accepted?: boolean;
}

export type LoadedPolicy =
  { ok: true; policy: Policy; warnings: Problem[] } | { ok: false; problems: Problem[] };

type Finding = [path: Path, message: string, suggestion?: string];

function* unknownToolkits(policy: Policy): Generator<Finding> {
  const known = policy.declaredToolkits.union(policy.localToolkits);
  for (const { name, grants } of policy.roles.values()) {
    for (const [index, { toolkit }] of grants.entries()) {
      if (toolkit === '*' || known.has(toolkit) || policy.catalog?.toolkit(toolkit)) continue;
      const match = closest(toolkit, [...known, ...(policy.catalog?.toolkits ?? [])]);
      yield [
        ['roles', name, 'grants', index, 'toolkit'],
        `Role "${name}" is granted the unknown toolkit "${toolkit}".`,
        match ? `Did you mean "${match}"?` : 'Declare it under toolkits.',
      ];
    }
  }
}

function* mistakes({ file, roles, tripwires }: Policy): Generator<Finding> {
  const unknownRole = (path: Path, role: string): Finding => [
    path,
    `There is no role "${role}".`,
    suggest(role, [...roles.keys()]) ?? 'Add it under roles.',
  ];
  for (const [profile, role] of Object.entries(file.profile_roles ?? {})) {
    if (!roles.has(role)) yield unknownRole(['profile_roles', profile], role);
  }
  for (const [index, rule] of (file.rules ?? []).entries()) {
    if (!rule.amount && (rule.unit || rule.currency)) {
      yield [
        ['rules', index],
        'This rule has a unit or currency but no amount.',
        'Name the input that holds it.',
      ];
    }
  }
  for (const [index, { when, within, role, tool, path }] of tripwires.entries()) {
    const place = ['tripwires', index];
    const counts = when === 'denials' || when === 'ships';
    if (role && !roles.has(role)) yield unknownRole([...place, 'role'], role);
    if (counts && !within) yield [place, `A tripwire on ${when} needs a window.`, 'Add, say, within: 10m.'];
    if (!counts && within)
      yield [[...place, 'within'], `A tripwire on ${when} has no window.`, 'Remove within.'];
    if (when === 'loss' && !(tool && path)) {
      yield [
        place,
        'A tripwire on loss needs the look tool, and the path of the figure in its result.',
        'Add tool and path.',
      ];
    }
    if (when !== 'loss' && (tool || path)) yield [place, 'Only a tripwire on loss takes a tool or a path.'];
  }
}

function* doubts(policy: Policy): Generator<Finding> {
  const { file } = policy;
  if (file.shared_principal) {
    yield [
      ['shared_principal'],
      'Arcade sees every role as one user; only the policy and receipts tell them apart.',
    ];
  }
  // With no toolkit declared or granted by name, Arcade may not be in use at all.
  const namesApps =
    file.toolkits ??
    policy.roles.values().some(({ grants }) => grants.some(({ toolkit }) => toolkit !== '*'));
  if (file.catalog === true && !policy.catalog && namesApps) {
    yield [
      ['catalog'],
      'No catalog is at hand, so Arcade tools that no rule names are denied.',
      'Sync or import one.',
    ];
  }
  for (const [index, rule] of policy.rules.entries()) {
    if (hasWildcard(rule.tool)) continue;
    const naming = policy.rulesNaming(rule.tool);
    const earlier = naming.slice(0, Math.max(0, naming.indexOf(rule))).find((other) => !other.input);
    if (earlier && (rule.input || rule.money || rule.exit)) {
      yield [['rules', index], `This rule never applies: ${earlier.name} matches first.`, 'Move it up.'];
    }
    if (!rule.tool.includes('.') && !naming.some((other) => other.toolkit)) {
      yield [
        ['rules', index],
        `A rule governs the host tool "${rule.tool}" only if it has a toolkit.`,
        'Add toolkit.',
      ];
    }
  }
  for (const [name, role] of Object.entries(file.roles ?? {})) {
    for (const [limit] of Object.entries(role?.limits ?? {}).filter(([, amount]) => amount === null)) {
      const path = ['roles', name, 'limits', limit];
      yield [path, `${formatPath(path)} is blank, so there is no such limit.`];
    }
  }
  const currencies = new Set(policy.rules.flatMap(({ money }) => (money ? [money.currency ?? 'USD'] : [])));
  if (currencies.size > 1 && policy.roles.values().some((role) => role.perDay ?? role.perCall)) {
    yield [
      ['rules'],
      `Limits add ${[...currencies].join(' and ')} together, with no conversion.`,
      'Use a role for each.',
    ];
  }
}

export function loadPolicy(text: string, options: LoadOptions = {}): LoadedPolicy {
  const reading = readDocument(text, policySchema);
  if (reading.ok) return compile(reading, options);
  // What refers to what is checked too, so that one run reports every mistake.
  const outline = readDocument(text, outlineSchema);
  const named = outline.ok ? compile(outline, options) : undefined;
  const problems = [...reading.problems, ...(named?.ok === false ? named.problems : [])];
  return { ok: false, problems: problems.sort((first, second) => first.line - second.line) };
}

function compile(reading: Extract<Reading<PolicyFile>, { ok: true }>, options: LoadOptions): LoadedPolicy {
  const file = reading.value;
  const locate = (findings: Finding[]): Problem[] =>
    findings
      .map(([path, message, suggestion]) => ({ line: reading.lineOf(path), message, suggestion }))
      .sort((first, second) => first.line - second.line);

  let catalog = file.catalog ? options.synced : undefined;
  if (typeof file.catalog === 'string') {
    try {
      if (!options.readCatalog) throw new Error('files cannot be read here.');
      catalog = Catalog.parse(options.readCatalog(file.catalog));
    } catch (error) {
      const message = `The catalog "${file.catalog}" cannot be read: ${messageOf(error)}`;
      return { ok: false, problems: locate([[['catalog'], message]]) };
    }
  }

  const policy = new Policy(file, catalog, options.localToolkits);
  const toolkits = file.catalog && !catalog ? [] : [...unknownToolkits(policy)];
  const problems = [...mistakes(policy), ...(options.accepted ? [] : toolkits)];
  if (problems.length > 0) return { ok: false, problems: locate(problems) };
  return { ok: true, policy, warnings: locate([...toolkits, ...doubts(policy)]) };
}
