import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import type { Stop } from '../../../engine/halt.ts';
import { clip } from '../../../engine/text/visible.ts';
import { command, type RequestText } from '../command.ts';
import type { Core } from '../core.ts';
import { nameOf } from '../requests.ts';

// Cut rather than refused: nothing about its wording may keep a halt from happening.
const reason = z
  .string()
  .default('')
  .transform((text) => clip(text, 500));

function describeResume(title: string, stop: Stop | undefined): RequestText | undefined {
  if (!stop) return undefined;
  const when = new Date(stop.at).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'medium' });
  return { title, lines: [`Stopped by ${stop.by} on ${when}${stop.reason ? `: ${stop.reason}` : '.'}`] };
}

export function haltCommands({ halt, policy }: Core) {
  function requireRole(role: string): void {
    if (!policy.current.roles.has(role)) throw new Refusal('not_found', `There is no role "${role}".`);
  }

  return {
    halt: command({
      access: 'tighten',
      input: z.object({ reason }),
      run: (input, caller) => halt.stop(input.reason, nameOf(caller)),
    }),
    resume: command({
      access: 'loosen',
      input: z.object({}),
      describe: () => describeResume('Resume all agents', halt.current),
      run: () => halt.resume(),
    }),
    'role.pause': command({
      access: 'tighten',
      input: z.object({ role: z.string(), reason }),
      run(input, caller) {
        requireRole(input.role);
        halt.stop(input.reason, nameOf(caller), input.role);
      },
    }),
    'role.resume': command({
      access: 'loosen',
      input: z.object({
        role: z
          .string()
          .min(1)
          .refine((role) => role !== '*'),
      }),
      describe: ({ role }) =>
        describeResume(
          `Resume role ${role}`,
          halt.pausedRoles.find((paused) => paused.role === role),
        ),
      run({ role }) {
        if (!halt.isPaused(role)) requireRole(role);
        halt.resume(role);
      },
    }),
  };
}
