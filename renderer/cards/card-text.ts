import type { CallCard, Card } from '../../main/protocol/card.ts';
import { visible } from '../../main/protocol/text.ts';

export function nameOf(card: Card): string {
  return visible(card.kind === 'call' ? card.tool : card.title);
}

export function askerOf(card: Card): string {
  if (card.kind === 'request') return visible(card.askedBy);
  const { profile, role } = card;
  return visible(role === undefined || role === profile ? profile : `${profile} as ${role}`);
}

/** The cards that can be reviewed together with this one, itself included. */
export function similarTo(card: Card, cards: Card[]): CallCard[] {
  if (card.kind !== 'call') return [];
  return cards.filter(
    (other): other is CallCard =>
      other.kind === 'call' && other.tool === card.tool && other.role === card.role,
  );
}
