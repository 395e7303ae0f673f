// A pause and the day's spend belong to a role, whatever a later policy calls it.
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Store } from '../store/store.ts';

/** What a role can be recognised by under another name. */
interface KnownRole {
  name: string;
  principal: string;
  /** While the role is paused or has spent money, this keeps the profiles that it lost, since a rename may take several saves. */
  profiles: string[];
  /** It left the policy earlier, and is remembered because it was paused or had spent money. */
  isGone?: boolean;
}

interface RenameParts {
  store: Store;
  policy: Policy;
  /** The profiles that have a badge. */
  profiles: string[];
  /** Whether the role is paused, or has spent money today. */
  hasState(role: string): boolean;
  /** `to` has several names when the role was split. */
  rename(from: string, to: string[]): void;
}

function describeRoles(policy: Policy, profiles: string[]): KnownRole[] {
  const byRole = Map.groupBy(profiles, (profile) => policy.roleOf(profile));
  return [...policy.roles.values()].map((role) => ({
    name: role.name,
    principal: role.principal,
    profiles: byRole.get(role) ?? [],
  }));
}

/** For each role that is gone: the roles that now have its profiles, else a new role that has its principal. */
function findSuccessors(before: KnownRole[], policy: Policy): Map<KnownRole, string[]> {
  const oldNames = new Set(before.map(({ name }) => name));
  const added = [...policy.roles.values()].filter(({ name }) => !oldNames.has(name));
  const successors = new Map<KnownRole, string[]>();
  for (const role of before.filter(({ name }) => !policy.roles.has(name))) {
    const byProfile = new Set(role.profiles.flatMap((profile) => policy.roleOf(profile)?.name ?? []));
    const byPrincipal = added.filter(({ principal }) => principal === role.principal);
    successors.set(role, byProfile.size > 0 ? [...byProfile] : byPrincipal.map(({ name }) => name));
  }
  // One role that goes as one other comes was renamed, even if no profile has been moved to it yet.
  const taken = new Set([...successors.values()].flat());
  const [newcomer, ...otherNewcomers] = added.filter(({ name }) => !taken.has(name));
  const [leaver, ...otherLeavers] = [...successors].filter(([role, to]) => !role.isGone && to.length === 0);
  if (newcomer && leaver && otherNewcomers.length + otherLeavers.length === 0)
    successors.set(leaver[0], [newcomer.name]);
  return successors;
}

/** Compares the policy in force with the roles as they were last seen. Those are stored, so a crash loses no rename. */
export function followRenames({ store, policy, profiles, hasState, rename }: RenameParts): void {
  const stored = store.collection<KnownRole[]>('roles');
  const before = stored.get('known') ?? [];
  const known = describeRoles(policy, profiles);
  for (const role of known) {
    const earlier = before.find(({ name }) => name === role.name)?.profiles ?? [];
    const lost = earlier.filter((profile) => !role.profiles.includes(profile));
    if (lost.length > 0 && hasState(role.name)) role.profiles = [...role.profiles, ...lost];
  }
  for (const [role, to] of findSuccessors(before, policy)) {
    if (to.length > 0) rename(role.name, to);
    else if (hasState(role.name)) known.push({ ...role, isGone: true });
  }
  if (JSON.stringify(known) !== JSON.stringify(before)) stored.set('known', known);
}
