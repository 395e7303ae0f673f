// What would become of a shell command now. Everything that tells the founder "confined" asks this.
import type { Call } from '../call.ts';
import type { MandateState } from '../mandate/judge.ts';
import type { Role } from '../policy/policy.ts';
import { confinementAsked, hostObstacle, type ConfinedBy } from './confinement.ts';

export interface Confinement {
  by: ConfinedBy;
  /** Why it cannot be done. While there is one, shell commands are denied. */
  obstacle?: string;
}

/** Undefined when nothing asks for the call to be confined. */
export function confinementOf(
  call: Call,
  role: Role | undefined,
  job: MandateState | undefined,
  sandboxObstacle: (by: ConfinedBy) => string | undefined,
): Confinement | undefined {
  const by = confinementAsked(call, role, job);
  return by && { by, obstacle: sandboxObstacle(by) ?? hostObstacle(call) };
}

/** The part of a supposed call that makes it a shell command. */
export const ANY_COMMAND = {
  tool: 'terminal',
  input: {},
  action: { kind: 'shell', command: 'true' },
} as const satisfies Partial<Call>;
