// What a halt, or the pause of a role, means for a call.
import type { Denial } from './call.ts';
import type { Action } from './effects/action.ts';

export const HALTED: Denial = {
  code: 'halted',
  reason: 'All agents are halted. Only reads are allowed; stop and report what is unfinished.',
};

export const PAUSED: Denial = {
  code: 'paused',
  reason: 'This role is paused. Only reads are allowed; stop and report what is unfinished.',
};

/** Only looks, exits and harmless host tools pass. It takes a ruling or a receipt. */
export function passesStop(
  { verb, exit }: { verb?: string | null; exit?: boolean },
  action: Action,
): boolean {
  return verb === 'look' || Boolean(exit || (!verb && action.isHarmless));
}
