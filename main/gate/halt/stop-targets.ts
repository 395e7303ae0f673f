// What a stop file can name, and how each kind is stopped.
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Stop, StopTarget } from '../../protocol/halt.ts';
import type { Badges } from '../badges.ts';
import type { Gate } from '../calls/gate.ts';
import type { PairedDevices } from '../devices/paired.ts';
import type { Grants } from '../grants/grants.ts';
import type { Halt } from './halt.ts';
import type { PendingStops } from './pending-stops.ts';

export function stopTargets(
  policy: Policy,
  badges: Badges,
  grants: Grants,
  devices: PairedDevices,
): StopTarget[] {
  return [
    ...[...policy.roles.keys()].map((name) => ({ kind: 'pause' as const, name })),
    ...badges.list().map(({ profile }) => ({ kind: 'badge' as const, name: profile })),
    ...grants.unexpired().map(({ id }) => ({ kind: 'grant' as const, name: id })),
    ...devices
      .list()
      .flatMap(({ id, name }) => [id, name].map((each) => ({ kind: 'device' as const, name: each }))),
  ];
}

interface StopUses {
  halt: Halt;
  badges: Badges;
  stops: PendingStops;
  gate: Gate;
  pairedDevices: PairedDevices;
}

export function applyStop(
  { halt, badges, stops, gate, pairedDevices }: StopUses,
  target: StopTarget,
  { reason, by, at }: Stop,
): void {
  switch (target.kind) {
    case 'halt':
      return halt.stop(reason, by, undefined, at);
    case 'pause':
      return halt.stop(reason, by, target.name, at);
    case 'badge':
      return badges.revoke(target.name);
    case 'device':
      return void pairedDevices.revoke(target.name);
    case 'grant':
      return stops.keep(target, () => gate.revokeGrant(target.name));
  }
}
