import type { Card } from '../../main/protocol/card.ts';
import { useCommand } from '../ui/index.ts';

export function useCards(): { data?: Card[]; error?: string } {
  return useCommand('cards.list', {});
}
