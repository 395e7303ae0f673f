import { readDocument, type Path, type Reading } from '../document.ts';
import { messageOf } from '../errors.ts';
import type { Problem } from '../text/problem.ts';
import { suggest } from '../text/suggest.ts';
import { Catalog } from './catalog.ts';
import type { HostSpelling } from './host-tools.ts';
import { lintPolicy, unknownToolkits } from './lint.ts';
import { Policy } from './policy.ts';
import { namesSchema, policySchema, type PolicyFile } from './schema.ts';
import type { Finding } from './spelling.ts';

export interface LoadOptions {
  /** The text of the file that `catalog: PATH` names. */
  readCatalog?: (path: string) => string;
  /** What `catalog: true` means. */
  synced?: Catalog;
  /** The MCP servers and command tools that have been added. A permission may name them without declaring them. */
  localToolkits?: string[];
  /** A rule that uses one of their spellings is pointed out. */
  hosts?: readonly HostSpelling[];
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
  | { ok: true; policy: Policy; data: unknown; warnings: Problem[]; sound: boolean }
  | { ok: false; problems: Problem[] };

function finding(path: Path, message: string, suggestion?: string): Finding {
  return { path, message, suggestion };
}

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

/** Warnings about settings that are right in themselves, so they leave a policy sound. */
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
    policy.roles.values().some(({ permissions }) => permissions.some(({ toolkit }) => toolkit !== '*'));
  if (policy.lacksCatalog && namesApps) {
    yield finding(
      ['catalog'],
      'No catalog is at hand, so Arcade tools that no rule names are denied.',
      'Sync or import one.',
    );
  }
}

/** Loads a policy, and looks for every mistake in it and for all that deserves a warning. */
export function loadPolicy(text: string, options: LoadOptions = {}): LoadedPolicy {
  const reading = readDocument(text, policySchema);
  if (reading.ok) return check(reading, options);
  // What refers to what is checked too, so that one run reports every mistake.
  const names = readDocument(text, namesSchema);
  const named = names.ok ? check(names, options) : undefined;
  const problems = [...reading.problems, ...(named?.ok === false ? named.problems : [])];
  return { ok: false, problems: problems.sort(byLine) };
}

/** Loads a policy that was checked when the founder accepted it, without the search for warnings. Throws if it cannot. */
export function readPolicy(text: string, options: LoadOptions): Policy {
  const unloadable = (cause?: string): Error => new Error(`the accepted policy no longer loads (${cause})`);
  const reading = readDocument(text, policySchema);
  if (!reading.ok) throw unloadable(reading.problems[0]?.message);
  const policy = policyFrom(reading.value, options);
  const [mistake] = mistakes(policy);
  if (mistake) throw unloadable(mistake.message);
  return policy;
}

export const policyFrom = (file: PolicyFile, options: LoadOptions): Policy =>
  new Policy(file, catalogOf(file, options), options.localToolkits);

const byLine = (first: Problem, second: Problem): number => first.line - second.line;

function catalogOf({ catalog }: PolicyFile, { readCatalog, synced }: LoadOptions): Catalog | undefined {
  if (typeof catalog !== 'string') return catalog ? synced : undefined;
  if (!readCatalog) throw new Error('files cannot be read here.');
  return Catalog.parse(readCatalog(catalog));
}

function check(
  { value: file, data, lineOf }: Extract<Reading<PolicyFile>, { ok: true }>,
  options: LoadOptions,
): LoadedPolicy {
  const locate = (findings: Finding[]): Problem[] =>
    findings
      .map(({ path, message, suggestion }) => ({ line: lineOf(path), message, suggestion }))
      .sort(byLine);

  let catalog: Catalog | undefined;
  try {
    catalog = catalogOf(file, options);
  } catch (error) {
    const message = `The catalog "${file.catalog}" cannot be read: ${messageOf(error)}`;
    return { ok: false, problems: locate([finding(['catalog'], message)]) };
  }
  const policy = new Policy(file, catalog, options.localToolkits);
  const tolerated = new Set(options.tolerated?.map(({ message }) => message));
  const findings = [
    ...unknownToolkits(policy),
    ...lintPolicy(policy, options.hosts ?? []).map((each) =>
      tolerated.has(each.message) ? { ...each, certain: false } : each,
    ),
  ];
  const problems = [...mistakes(policy), ...findings.filter(({ certain }) => certain && !options.accepted)];
  if (problems.length > 0) return { ok: false, problems: locate(problems) };
  const warnings = locate([...findings, ...cautions(policy)]);
  return { ok: true, policy, data, warnings, sound: findings.length === 0 };
}
