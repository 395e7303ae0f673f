// Connects the gate's parts to what keeps a stop in force: the stop files, and following a renamed role.
import { messageOf } from '../../../engine/errors.ts';
import type { Stop, StopTarget } from './halt.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import type { Core } from '../core.ts';
import { RoleRenames } from '../policy/role-renames.ts';

export function stopTargets({ policy, badges, grants }: Core): StopTarget[] {
  return [
    ...[...policy.current.roles.keys()].map((name) => ({ kind: 'pause' as const, name })),
    ...badges.list().map(({ profile }) => ({ kind: 'badge' as const, name: profile })),
    ...grants.list().map(({ id }) => ({ kind: 'grant' as const, name: id })),
  ];
}

export function applyStop(core: Core, target: StopTarget, { reason, by, at }: Stop): void {
  switch (target.kind) {
    case 'halt':
      return core.halt.stop(reason, by, undefined, at);
    case 'pause':
      return core.halt.stop(reason, by, target.name, at);
    case 'badge':
      return core.badges.revoke(target.name);
    case 'grant':
      return core.stops.keep(target, () => core.gate.revokeGrant(target.name));
  }
}

/** Call after the policy or the badges have changed. If the store cannot take it, the next change or start does. */
export function followRoleRenames({
  store,
  policy,
  badges,
  halt,
  ledger,
  receipts,
  tripwires,
  clock,
}: Core): void {
  const dayStart = (): number => startOfDay(clock.now(), policy.current.timezone);
  const hasState = (role: string): boolean => halt.isPaused(role) || ledger.spent(role, dayStart()).gt(0);
  const renames = new RoleRenames({
    store,
    policy: () => policy.current,
    profiles: () => badges.list().map(({ profile }) => profile),
    hasState,
    rename(from, successors) {
      for (const to of successors) tripwires.renameRole(from, to);
      if (!hasState(from)) return;
      halt.renameRole(from, successors);
      for (const to of successors) {
        const reason = `${to} takes the place of ${from}, with any pause and today's spend.`;
        receipts.record('rename_role', { reason, input: { from, to } });
      }
    },
  });
  try {
    renames.follow();
  } catch (error) {
    console.error(`Renamed roles could not be followed: ${messageOf(error)}`);
  }
}

/** What the gate does about stops before it takes its first call. */
export function startStopping(core: Core): void {
  core.outage.start();
  core.stops.catchUp();
  followRoleRenames(core);
}
