// Who may use a tool, in words for the window and the terminal.
import { visible } from '../text.ts';
import type { ToolAccess, ToolUser } from '../tools.ts';

const CARD_WORDS = { always: 'with a card', sometimes: 'with a card for some inputs', never: 'with no card' };

function termsOf({ card, isPartial, isSafeguarded }: ToolUser): string {
  const unless = isSafeguarded && card === 'never' ? ' unless a safeguard asks' : '';
  return `${isPartial ? 'only some inputs, ' : ''}${CARD_WORDS[card]}${unless}`;
}

/** Who may call the tool, with those who may do so on the same terms on one line. */
export function describeUsers(users: ToolUser[]): { who: string; terms: string }[] {
  return [...Map.groupBy(users, termsOf)].map(([terms, alike]) => ({
    who: alike.map(({ role }) => role ?? 'Every agent').join(', '),
    terms,
  }));
}

export function usersLine({ users }: ToolAccess): string {
  const groups = describeUsers(users).map(({ who, terms }) => `${who} ${terms}`);
  return visible(groups.join('; ')) || 'no role may use it';
}
