// Which apps and tools a role can reach. An app is a toolkit under the policy's name for it.
import type { Verb } from '../../../engine/call.ts';
import { toolkitName } from '../../../engine/catalog/entries.ts';
import { Refusal } from '../../../engine/errors.ts';
import { usableVerbs } from '../../../engine/policy/decide.ts';
import { hasWildcard } from '../../../engine/policy/glob.ts';
import { withoutVersion, type Policy, type Role } from '../../../engine/policy/policy.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { mapInTurns } from '../../system/yielding.ts';
import type { StoredCatalog } from './stored-catalog.ts';
import type { ToolRecord } from './tool-record.ts';

export interface App {
  /** Lower case, as grants name it. */
  name: string;
  /** As Arcade spells it. */
  title: string;
  /** Arcade's toolkits. */
  prefixes: string[];
}

function appNamed(policy: Policy, name: string): App {
  const [key = name, listed] =
    Object.entries(policy.file.toolkits ?? {}).find(([each]) => each.toLowerCase() === name) ?? [];
  const prefixes = listed?.length ? listed : [key];
  const first = prefixes[0] ?? key;
  return { name, title: policy.catalog?.toolkit(first) ?? first, prefixes };
}

/** Every app that the policy can class a tool of. */
export function allApps(policy: Policy): App[] {
  const prefixes = [...Object.keys(policy.file.toolkits ?? {}), ...(policy.catalog?.toolkits ?? [])];
  const names = new Set(prefixes.flatMap((prefix) => policy.toolkitOf(prefix) ?? []));
  // The policy names an added MCP server or command tool just as it names a toolkit of Arcade's.
  const isArcades = ({ name, prefixes: own }: App): boolean =>
    !policy.localToolkits.has(name) || own.some((prefix) => policy.catalog?.toolkit(prefix));
  return [...names]
    .sort()
    .map((name) => appNamed(policy, name))
    .filter(isArcades);
}

/** The policy asks for a catalog, and none has been synced or imported. */
export function lacksCatalog(policy: Policy): boolean {
  return policy.file.catalog === true && !policy.catalog;
}

export function findApp(policy: Policy, spelling: string): App {
  const name = policy.toolkitOf(spelling.trim());
  if (name) return appNamed(policy, name);
  const hint = lacksCatalog(policy)
    ? 'No Arcade catalog has been synced or imported.'
    : suggest(
        spelling,
        allApps(policy).map(({ title }) => title),
      );
  throw new Refusal('unknown_toolkit', `The policy knows no toolkit "${spelling}". ${hint ?? ''}`.trim());
}

export function verbsGranted({ grants }: Role, app: App): Verb[] {
  const own = grants.filter(({ toolkit }) => toolkit === '*' || toolkit === app.name);
  return [...new Set(own.flatMap(({ verbs }) => verbs))];
}

export function isGranted(role: Role, app: App): boolean {
  return verbsGranted(role, app).length > 0;
}

/** The names of the tools that the policy's catalog and rules spell out. */
export function namedTools(policy: Policy): string[] {
  const ruled = policy.rules
    .filter(({ tool }) => tool.includes('.') && !hasWildcard(tool))
    .map(({ tool }) => policy.canonicalTool(withoutVersion(tool)));
  return [...new Set([...Object.keys(policy.catalog?.verbs ?? {}), ...ruled])];
}

/** The apps' tools, with their definitions where the store has them. */
export async function toolsOf(policy: Policy, catalog: StoredCatalog, apps: App[]): Promise<ToolRecord[]> {
  const prefixes = new Set(apps.flatMap((app) => app.prefixes.map((prefix) => prefix.toLowerCase())));
  const named = namedTools(policy).filter((name) => prefixes.has(toolkitName(name).toLowerCase()));
  const defined = await mapInTurns(prefixes, (prefix) => catalog.records(prefix));
  const tools = [...named.map((name) => ({ name })), ...defined.flat()];
  return [...new Map(tools.map((tool) => [tool.name.toLowerCase(), tool])).values()];
}

export function mayUse(policy: Policy, role: Role | undefined, tool: string): boolean {
  return usableVerbs(policy, role, tool).length > 0;
}
