// An offence is what a call would do, as words that follow "it would". Most are denied, and a few need a card.
import type { Objection } from '../call.ts';
import { SCRIPT_JOB } from './places.ts';

export const STOPS_APP = "touch Countersign's process";
export const ANSWERS = 'answer a notification';
export const UNGOVERNED = 'start Hermes without its plugins or approvals';
export const OTHER_PROFILE = 'start Hermes as another profile';

export const MAKES_SCRIPT_JOB = `create ${SCRIPT_JOB}`;
export const INSTALLS_PLUGIN = 'install a plugin or skill in Hermes';
export const STARTS_OTHER_AGENT = "start another profile's agent";
export const UNLOCKS_FOLDER = 'unlock a folder and use what is in it';

const CARD_REASONS = new Map([
  [MAKES_SCRIPT_JOB, `This sets up ${SCRIPT_JOB}.`],
  [INSTALLS_PLUGIN, "This installs a plugin or skill in Hermes. A plugin's code runs outside every hook."],
  [STARTS_OTHER_AGENT, "This starts another profile's agent, which acts with that profile's role."],
  [
    UNLOCKS_FOLDER,
    'This changes permissions, and uses a path in a folder that Countersign cannot look into.',
  ],
]);

/** A card for one part of a call never covers another part that is denied. */
export function objectionTo(offences: Iterable<string | undefined>): Objection | undefined {
  const reasons = new Set<string>();
  for (const offence of offences) {
    if (!offence) continue;
    const reason = CARD_REASONS.get(offence);
    if (!reason)
      return { kind: 'deny', code: 'protected', reason: `No agent may make this call: it would ${offence}.` };
    reasons.add(reason);
  }
  return reasons.size > 0 ? { kind: 'card', reason: [...reasons].join(' ') } : undefined;
}
