import { Refusal } from '../../engine/errors.ts';
import type { Caller } from '../protocol/caller.ts';

/** The profile whose badge is asking. Undefined for the founder and the command line, who see every profile. */
export function askingProfile(caller: Caller): string | undefined {
  return caller.kind === 'badge' ? caller.profile : undefined;
}

/** For a command that cannot be `local`, because it needs a card or must leave an empty data folder empty. */
export function refuseAgents(caller: Caller): void {
  if (caller.kind === 'badge') throw new Refusal('forbidden', 'That is not open to agents.');
}
