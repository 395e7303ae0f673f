import type { ReactNode } from 'react';
import { Button, desktop, ErrorNotice, useAction, useCommand } from '../ui/index.ts';
import { CardGone } from './CardGone.tsx';
import { CardView } from './CardView.tsx';
import { useDeliberateFocus } from './use-deliberate-focus.ts';
import { useSelection } from './use-selection.ts';

/** Stands in for a notification where those have no buttons. */
export function CardWindow(): ReactNode {
  const waiting = useCommand('cards.list', {});
  const selection = useSelection(waiting.data);
  const { card, cards, gone } = selection;
  const isDeliberate = useDeliberateFocus();
  const halt = useAction(() => desktop('haltAll', {}));

  return (
    <main className="card-window stack">
      <div className="card-window-bar line">
        <h1 className="grow eyebrow">
          {cards.length > 1 ? `${cards.length} cards are waiting` : 'Countersign'}
        </h1>
        <Button variant="danger" small icon="halt" pending={halt.pending} onClick={() => halt.run()}>
          Halt all agents
        </Button>
      </div>
      <ErrorNotice error={halt.error} />
      <ErrorNotice error={waiting.error} />
      {gone && <CardGone selection={selection} />}
      {card && (
        <CardView
          key={card.id}
          card={card}
          takesKeys={isDeliberate}
          onAnswered={() => selection.answered(card.id)}
        >
          <Button onClick={() => desktop('openWindow', { screen: 'cards', id: card.id })}>Review</Button>
        </CardView>
      )}
    </main>
  );
}
