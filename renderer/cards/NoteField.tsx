import { useReducer, type ReactNode, type Ref } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import { invoke, queryClient, TextField, useCommand } from '../ui/index.ts';

/**
 * The founder's note for the agent. The gate keeps it with the card as it is typed, so it goes with the answer
 * whichever button, window or notification gives that.
 */
export function NoteField({ card, ref }: { card: Card; ref?: Ref<HTMLInputElement> }): ReactNode {
  const { id } = card;
  // It may have been changed in the other window. Both commands fail only for a card that has just gone, which
  // the screen says by itself.
  const note = useCommand('cards.note', { id }, { refetchOnWindowFocus: true }).data ?? '';
  const [, renderNow] = useReducer((renders: number) => renders + 1, 0);

  function keep(typed: string): void {
    const queryKey = ['cards.note', { id }];
    // An answer that is on its way would replace what was just typed.
    void queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, typed);
    // The cache tells its readers a moment later, by when React would have moved the caret to the end.
    renderNow();
    invoke('cards.keepNote', { id, note: typed }).catch(() => undefined);
  }

  // The agent of a queued call has moved on.
  if (card.kind !== 'call' || card.queued) return null;
  return (
    <TextField
      ref={ref}
      label="Note for the agent"
      hideLabel
      placeholder="Note for the agent (optional)"
      maxLength={1000}
      value={note}
      onChange={keep}
    />
  );
}
