import { useEffect, useState } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import { useEvents } from '../ui/index.ts';

/** How long "no longer waiting" outlasts an empty list, so that a swap cannot pass for the same card. */
const GONE_NOTICE = 4000;

export interface Selection {
  cards: Card[];
  card?: Card;
  /** The card in view went without the founder's answer. No other takes its place until the founder asks. */
  gone: boolean;
  select: (id: string | undefined) => void;
  /** The founder answered these here, so the next card may come up. */
  answered: (...ids: string[]) => void;
}

/** Which card is in view. It follows an id, never a place in the list. */
export function useSelection(waiting: Card[] | undefined, wantedId?: string): Selection {
  const [id, select] = useState(wantedId);
  const [lastWanted, setLastWanted] = useState(wantedId);
  const [answeredIds, setAnsweredIds] = useState<string[]>([]);
  const cards = (waiting ?? []).filter((card) => !answeredIds.includes(card.id));
  const card = cards.find((candidate) => candidate.id === id);
  const gone = waiting !== undefined && id !== undefined && !card;

  if (wantedId !== lastWanted) {
    setLastWanted(wantedId);
    if (wantedId !== undefined) select(wantedId);
  } else if (id === undefined && cards[0]) {
    select(cards[0].id);
  }

  const emptied = gone && cards.length === 0;
  useEffect(() => {
    if (!emptied) return;
    const timer = setTimeout(() => select(undefined), GONE_NOTICE);
    return () => clearTimeout(timer);
  }, [emptied]);

  function answered(...ids: string[]): void {
    const isListed = (answeredId: string): boolean =>
      Boolean(waiting?.some((each) => each.id === answeredId));
    setAnsweredIds((earlier) => [...earlier.filter(isListed), ...ids]);
    select((current) => (current !== undefined && ids.includes(current) ? undefined : current));
  }

  // Events come in batches, so the list can lose a card before its receipt says who answered it.
  const [lastInView, setLastInView] = useState(card);
  if (card && card.id !== lastInView?.id) setLastInView(card);

  // After the founder's own answer on a notification, the next card is no surprise.
  useEvents((event) => {
    if (event.type !== 'receipt' || lastInView?.kind !== 'call') return;
    const { id: receiptId, approver } = event.receipt;
    if (receiptId === lastInView.receiptId && approver?.decided_by === 'founder') answered(lastInView.id);
  });

  return { cards, card, gone, select, answered };
}
