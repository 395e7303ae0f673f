import { Refusal } from '../../../engine/errors.ts';
import type { Stop } from '../../protocol/halt.ts';
import { nameOf } from '../cards/requests.ts';
import type { Handlers, RequestText } from '../command.ts';
import type { PolicyStore } from '../policy/policy-store.ts';
import type { Halt } from './halt.ts';

function describeResume(title: string, stop: Stop | undefined): RequestText | undefined {
  if (!stop) return undefined;
  const when = new Date(stop.at).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'medium' });
  return { title, lines: [`Stopped by ${stop.by} on ${when}${stop.reason ? `: ${stop.reason}` : '.'}`] };
}

export function haltCommands({ halt, policy }: { halt: Halt; policy: PolicyStore }) {
  function requireRole(role: string): void {
    if (!policy.current.roles.has(role)) throw new Refusal('not_found', `There is no role "${role}".`);
  }
  const pauseOf = (role: string): Stop | undefined => halt.pausedRoles.find((paused) => paused.role === role);

  return {
    halt: ({ reason }, caller) => halt.stop(reason, nameOf(caller)),
    resume: {
      describe: () => describeResume('Resume all agents', halt.current),
      run: () => halt.resume(),
    },
    'role.pause'({ role, reason }, caller) {
      requireRole(role);
      halt.stop(reason, nameOf(caller), role);
    },
    'role.resume': {
      describe: ({ role }) => describeResume(`Resume role ${role}`, pauseOf(role)),
      run({ role }) {
        if (!halt.isPaused(role)) requireRole(role);
        halt.resume(role);
      },
    },
  } satisfies Handlers;
}
