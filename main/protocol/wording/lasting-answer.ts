// How a card's "always allow this here" and "never" are put to the founder.
import type { LastingAnswer } from '../safeguards.ts';

export const LASTING_WORDS = {
  always: {
    name: 'Always allow this here',
    does: 'This call is approved, and later calls that do the same here run with no card.',
    confirm: 'Approve, and always allow',
  },
  never: {
    name: 'Never allow this',
    does: 'This call is denied, and later calls that do the same are denied with no card.',
    confirm: 'Deny, and never allow',
  },
};

export type LastingChoice = keyof typeof LASTING_WORDS;

export const holderOf = ({ role }: LastingAnswer['rules'][number]): string =>
  role === undefined ? 'For every agent' : `For the role ${role}`;
