import type { Json } from '../../main/protocol/call.ts';
import type { CallCard, Card } from '../../main/protocol/card.ts';
import { visible } from '../../main/protocol/text.ts';
import { layOutInput } from '../../main/protocol/wording/call-input.ts';

/** The first thing that a call would do, or else its tool. */
export function nameOf(card: Card): string {
  return visible(card.kind === 'call' ? (card.lead[0] ?? card.tool) : card.title);
}

/** What tells a card from its neighbours, where its name does not: the command or the subject first. */
export function gistValuesOf(card: Card): Json[] {
  if (card.kind === 'request') return card.lines;
  const layout = layOutInput(card.tool, card.input);
  const { headers = [], passages = [], rest = card.input } = layout ?? {};
  const isNew = (value: Json): boolean => typeof value !== 'string' || !card.lead[0]?.includes(value);
  return [
    ...headers.map(({ text }) => text).filter(isNew),
    // Joined by spaces, two commands would read as one.
    ...passages.flatMap(({ kind, text }) => (kind === 'body' ? text : text.split('\n').filter(Boolean))),
    ...Object.values(rest).filter(isNew),
  ];
}

export function askerOf(card: Card): string {
  if (card.kind === 'request') return visible(card.askedBy);
  const { profile, role } = card;
  return visible(role === undefined || role === profile ? profile : `${profile} as ${role}`);
}

/** The cards that can be reviewed together with this one, itself included. A push is not like a deletion, though one tool does both. */
export function similarTo(card: Card, cards: Card[]): CallCard[] {
  if (card.kind !== 'call') return [];
  return cards.filter(
    (other): other is CallCard =>
      other.kind === 'call' &&
      other.tool === card.tool &&
      other.role === card.role &&
      other.reason === card.reason,
  );
}
