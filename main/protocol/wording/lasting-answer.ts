// How a card's "always allow this here" and "never" are put to the founder.
import type { LastingAnswer } from '../safeguards.ts';

export const LASTING_WORDS = {
  always: {
    name: 'Always allow this here',
    does: 'This call is approved, and a new rule lets later calls like it run here with no card.',
    confirm: 'Approve, and always allow',
  },
  never: {
    name: 'Never allow this',
    does: 'This call is denied, and a new rule denies later calls like it, in every project.',
    confirm: 'Deny, and never allow',
  },
};

export type LastingChoice = keyof typeof LASTING_WORDS;

export const holderOf = ({ role }: LastingAnswer['rules'][number]): string =>
  role === undefined ? 'For every agent' : `For the role ${role}`;
