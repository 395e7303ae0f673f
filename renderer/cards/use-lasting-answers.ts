import type { CallCard } from '../../main/protocol/card.ts';
import type { LastingAnswers } from '../../main/protocol/safeguards.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import { useCommand, type QueryResult } from '../ui/index.ts';

/** What a lasting answer would add depends on the policy, and what it would end on the grants. */
export const refetchOnRuleChange = {
  refetchOn: (event: WindowEvent): boolean =>
    event.type === 'changed' && (event.topic === 'policy' || event.topic === 'grants'),
};

export function useLastingAnswers({ id }: CallCard): QueryResult<LastingAnswers> {
  return useCommand('cards.lastingAnswers', { id }, refetchOnRuleChange);
}
