import type { ReactNode } from 'react';
import { Button, EmptyState } from '../ui/index.ts';
import type { Selection } from './use-selection.ts';

export function CardGone({ selection }: { selection: Selection }): ReactNode {
  const next = selection.cards.length > 0 && (
    <Button onClick={() => selection.select(undefined)}>Show the next card</Button>
  );
  return (
    <EmptyState icon="clock" title="That card is no longer waiting" actions={next}>
      It was answered elsewhere, ran out of time or was withdrawn. Its receipt says which.
    </EmptyState>
  );
}
