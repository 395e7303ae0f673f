import { useRef, type ReactNode } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  invoke,
  Row,
  shortcutLabel,
  useAction,
  useShortcuts,
} from '../ui/index.ts';
import { ApproveButton } from './ApproveButton.tsx';
import { nameOf } from './card-text.ts';
import { CardBody } from './CardBody.tsx';
import { CardScroller } from './CardScroller.tsx';
import { Deadline } from './Deadline.tsx';
import { Lead } from './Lead.tsx';
import { NoteField } from './NoteField.tsx';
import { useAnswerDelay } from './use-answer-delay.ts';
import './card.css';

interface CardViewProps {
  card: Card;
  /** A dialog lies over it. A press meant for that dialog must not reach the card as it closes. */
  covered?: boolean;
  /** False while key presses may be meant for another program. */
  takesKeys?: boolean;
  onAnswered: (approved: boolean) => void;
  /** The ways to answer later calls too, above the note. */
  nextTime?: ReactNode;
  /** Other ways to deal with the card, to the left of Deny. */
  children?: ReactNode;
}

function approveLabel(card: Card): string {
  if (card.kind === 'request') return 'Approve';
  if (card.exception) return 'Approve over the limit';
  return card.queued ? 'Approve and run' : 'Approve';
}

/** One card and its answer. Give it the card's id as its key, so that nothing carries over to the next. */
export function CardView(props: CardViewProps): ReactNode {
  const { card, covered, takesKeys = true, onAnswered, nextTime, children } = props;
  const noteField = useRef<HTMLInputElement>(null);
  const delay = useAnswerDelay([card.id, covered, ...card.warnings].join('\n'));
  const answer = useAction(async (approve: boolean) => {
    await invoke('cards.answer', { id: card.id, approve });
    onAnswered(approve);
  });
  const queued = card.kind === 'call' && card.queued;

  const shortcuts = {
    'Mod+Enter': () => delay.press(() => answer.run(true)),
    'Mod+D': () => delay.press(() => answer.run(false)),
    N: () => noteField.current?.focus(),
  };
  useShortcuts(takesKeys ? shortcuts : {});
  const hint = (shortcut: string): ReactNode =>
    takesKeys && <kbd aria-hidden="true">{shortcutLabel(shortcut)}</kbd>;

  return (
    <article className="card stack" aria-label="The card in view">
      <CardScroller>
        <header className="stack gap-2">
          <div className="card-title-line">
            <h2 className="card-title grow">
              <AgentText text={nameOf(card)} />
            </h2>
            <Deadline card={card} />
          </div>
          <Lead card={card} />
          {queued && (
            <p className="muted">
              The agent has moved on. Approving checks the call again, and runs it once.
            </p>
          )}
        </header>
        <CardBody card={card} takesKeys={takesKeys} />
      </CardScroller>
      <footer className="card-answer stack">
        <ErrorNotice error={answer.error} />
        {nextTime}
        <NoteField ref={noteField} card={card} />
        <div className="card-buttons">
          <Row className="grow">{children}</Row>
          <Button variant="danger" pending={answer.pending} onClick={() => answer.run(false)}>
            Deny {hint('Mod+D')}
          </Button>
          <ApproveButton delay={delay} pending={answer.pending} onApprove={() => answer.run(true)}>
            {approveLabel(card)} {hint('Mod+Enter')}
          </ApproveButton>
        </div>
      </footer>
    </article>
  );
}
