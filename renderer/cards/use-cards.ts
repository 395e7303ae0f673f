import type { Card } from '../../engine/cards/card.ts';
import { useCommand } from '../ui/index.ts';

export function useCards(): { data?: Card[]; error?: string } {
  return useCommand(
    'cards.list',
    {},
    { refetchOn: ({ type }) => type === 'card-raised' || type === 'card-settled' },
  );
}
