// Which apps and tools a role can reach.
import type { Verb } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { hasWildcard } from '../../../engine/policy/glob.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { usableVerbs } from '../../../engine/policy/ruling.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { isArcadeName } from '../../../engine/tool-name.ts';
import type { App } from '../../protocol/arcade.ts';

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

export function findRole(policy: Policy, name: string): Role {
  const role = policy.roles.get(name);
  if (role) return role;
  const hint = suggest(name, [...policy.roles.keys()]) ?? '';
  throw new Refusal('unknown_role', `There is no role "${name}". ${hint}`.trim());
}

export function findApp(policy: Policy, spelling: string): App {
  const name = policy.toolkitOf(spelling.trim());
  if (name) return appNamed(policy, name);
  const titles = allApps(policy).map(({ title }) => title);
  const hint = policy.lacksCatalog
    ? 'No Arcade catalog has been synced or imported.'
    : suggest(spelling, titles);
  throw new Refusal('unknown_toolkit', `The policy knows no toolkit "${spelling}". ${hint ?? ''}`.trim());
}

export function permittedVerbs({ permissions }: Role, app: App): Verb[] {
  const own = permissions.filter(({ toolkit }) => toolkit === '*' || toolkit === app.name);
  return [...new Set(own.flatMap(({ verbs }) => verbs))];
}

export function mayUseApp(role: Role, app: App): boolean {
  return permittedVerbs(role, app).length > 0;
}

/** The names of the tools that the policy's catalog and rules spell out. */
export function namedTools(policy: Policy): string[] {
  const ruled = policy.rules
    .filter(({ tool }) => isArcadeName(tool) && !hasWildcard(tool))
    .map(({ tool }) => policy.canonicalTool(tool));
  return [...new Set([...Object.keys(policy.catalog?.verbs ?? {}), ...ruled])];
}

export function mayUse(policy: Policy, role: Role | undefined, tool: string): boolean {
  return usableVerbs(policy, role, tool).length > 0;
}

export function rolesUsing(policy: Policy, tool: string): string[] {
  return [...policy.roles.values()].filter((role) => mayUse(policy, role, tool)).map(({ name }) => name);
}
