import { isOnOfficialGateway, OFFICIAL_APPS } from '../company/gateway.ts';
import { readDocument, type Path, type Problem, type Reading } from '../document.ts';
import { messageOf } from '../errors.ts';
import { closest, suggest } from '../text/suggest.ts';
import { Catalog } from './catalog.ts';
import { doubtsAbout } from './doubts.ts';
import { Policy } from './policy.ts';
import { outlineSchema, policySchema, type PolicyFile } from './schema.ts';
import { nameFault, type Finding } from './wording.ts';

export interface LoadOptions {
  /** The text of the file that `catalog: PATH` names. */
  readCatalog?: (path: string) => string;
  /** What `catalog: true` means. */
  synced?: Catalog;
  /** The MCP servers and command tools that have been added. A grant may name them without declaring them. */
  localToolkits?: string[];
  /**
   * The founder has accepted this text, so it must go on loading. A toolkit that has since left the catalog, and a
   * rule that can never match, are then only warned about.
   */
  accepted?: boolean;
  /** The warnings about the policy in force. A rule that can never match does not hold up an edit of other rules. */
  tolerated?: Problem[];
}

export type LoadedPolicy =
  /** It is not `sound` if some part of it probably does not do what was meant. */
  { ok: true; policy: Policy; warnings: Problem[]; sound: boolean } | { ok: false; problems: Problem[] };

/** Until a catalog is at hand, any name may be one of Arcade's, so one that we do not know is only doubted. */
function* unknownToolkits(policy: Policy): Generator<Finding> {
  const awaitsCatalog = Boolean(policy.file.catalog) && !policy.catalog;
  const known = policy.declaredToolkits.union(policy.localToolkits);
  const arcades = awaitsCatalog ? OFFICIAL_APPS : (policy.catalog?.toolkits ?? []);
  for (const { name, grants } of policy.roles.values()) {
    for (const [index, { toolkit }] of grants.entries()) {
      if (toolkit === '*' || known.has(toolkit) || policy.catalog?.toolkit(toolkit)) continue;
      if (awaitsCatalog && (isOnOfficialGateway(toolkit) || nameFault(toolkit))) continue;
      const match = closest(toolkit, [...known, ...arcades]);
      const otherwise = awaitsCatalog
        ? 'Sync the catalog to check it.'
        : 'Add its MCP server or command tools first, or declare it under toolkits.';
      yield {
        path: ['roles', name, 'grants', index, 'toolkit'],
        message: `Role "${name}" is granted the unknown toolkit "${toolkit}".`,
        suggestion: match ? `Did you mean "${match}"?` : otherwise,
        certain: !awaitsCatalog,
      };
    }
  }
}

const finding = (path: Path, message: string, suggestion?: string): Finding => ({
  path,
  message,
  suggestion,
});

function* mistakes({ file, roles, tripwires }: Policy): Generator<Finding> {
  const unknownRole = (path: Path, role: string): Finding =>
    finding(path, `There is no role "${role}".`, suggest(role, [...roles.keys()]) ?? 'Add it under roles.');
  for (const [profile, role] of Object.entries(file.profile_roles ?? {})) {
    if (!roles.has(role)) yield unknownRole(['profile_roles', profile], role);
  }
  for (const [index, rule] of (file.rules ?? []).entries()) {
    if (!rule.amount && (rule.unit || rule.currency)) {
      yield finding(
        ['rules', index],
        'This rule has a unit or currency but no amount.',
        'Name the input that holds it.',
      );
    }
  }
  for (const [index, { when, within, role, tool, path }] of tripwires.entries()) {
    const place = ['tripwires', index];
    const counts = when === 'denials' || when === 'ships';
    if (role && !roles.has(role)) yield unknownRole([...place, 'role'], role);
    if (counts && !within)
      yield finding(place, `A tripwire on ${when} needs a window.`, 'Add, say, within: 10m.');
    if (!counts && within)
      yield finding([...place, 'within'], `A tripwire on ${when} has no window.`, 'Remove within.');
    if (when === 'loss' && !(tool && path)) {
      yield finding(
        place,
        'A tripwire on loss needs the look tool, and the path of the figure in its result.',
        'Add tool and path.',
      );
    }
    if (when !== 'loss' && (tool || path))
      yield finding(place, 'Only a tripwire on loss takes a tool or a path.');
  }
}

/** What is as it was meant, but has a consequence worth knowing. */
function* cautions(policy: Policy): Generator<Finding> {
  const { file } = policy;
  if (file.shared_principal) {
    yield finding(
      ['shared_principal'],
      'Arcade sees every role as one user; only the policy and receipts tell them apart.',
    );
  }
  // With no toolkit declared or granted by name, Arcade may not be in use at all.
  const namesApps =
    file.toolkits ??
    policy.roles.values().some(({ grants }) => grants.some(({ toolkit }) => toolkit !== '*'));
  if (file.catalog === true && !policy.catalog && namesApps) {
    yield finding(
      ['catalog'],
      'No catalog is at hand, so Arcade tools that no rule names are denied.',
      'Sync or import one.',
    );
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
      .map(({ path, message, suggestion }) => ({ line: reading.lineOf(path), message, suggestion }))
      .sort((first, second) => first.line - second.line);

  let catalog = file.catalog ? options.synced : undefined;
  if (typeof file.catalog === 'string') {
    try {
      if (!options.readCatalog) throw new Error('files cannot be read here.');
      catalog = Catalog.parse(options.readCatalog(file.catalog));
    } catch (error) {
      const message = `The catalog "${file.catalog}" cannot be read: ${messageOf(error)}`;
      return { ok: false, problems: locate([finding(['catalog'], message)]) };
    }
  }

  const policy = new Policy(file, catalog, options.localToolkits);
  const tolerated = new Set(options.tolerated?.map(({ message }) => message));
  const doubts = [
    ...unknownToolkits(policy),
    ...doubtsAbout(policy).map((doubt) =>
      tolerated.has(doubt.message) ? { ...doubt, certain: false } : doubt,
    ),
  ];
  const problems = [...mistakes(policy), ...doubts.filter(({ certain }) => certain && !options.accepted)];
  if (problems.length > 0) return { ok: false, problems: locate(problems) };
  return { ok: true, policy, warnings: locate([...doubts, ...cautions(policy)]), sound: doubts.length === 0 };
}
