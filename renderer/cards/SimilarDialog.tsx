import Big from 'big.js';
import { useState, type ReactNode } from 'react';
import type { CallCard, Card } from '../../main/protocol/card.ts';
import { formatMoney, plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  Checkbox,
  Dialog,
  ErrorNotice,
  invoke,
  Row,
  Tag,
  useAction,
} from '../ui/index.ts';
import { ApproveButton } from './ApproveButton.tsx';
import { nameOf } from './card-text.ts';
import { CardBody } from './CardBody.tsx';
import { Deadline } from './Deadline.tsx';
import { Lead } from './Lead.tsx';
import { NoteField } from './NoteField.tsx';
import { useAnswerDelay } from './use-answer-delay.ts';

interface SimilarDialogProps {
  /** As they were when the dialog opened. A card that comes later is never part of the answer. */
  cards: CallCard[];
  waiting: Card[];
  onAnswered: (id: string) => void;
  onNews: (news: string) => void;
  onClose: () => void;
}

function totalOf(cards: CallCard[]): string {
  const amounts = cards.flatMap(({ money }) => money ?? []);
  return [...Map.groupBy(amounts, ({ currency }) => currency)]
    .map(([currency, group]) => {
      const sum = group.reduce((total, { amount }) => total.plus(amount), Big(0));
      return formatMoney(sum.toFixed(), currency);
    })
    .join(' + ');
}

export function SimilarDialog(props: SimilarDialogProps): ReactNode {
  const { cards, waiting, onAnswered, onNews, onClose } = props;
  // A warning has to be read, so its card starts unticked.
  const [ticked, setTicked] = useState(() =>
    cards.filter((card) => card.warnings.length === 0 && !card.exception).map(({ id }) => id),
  );
  const isWaiting = (card: Card): boolean => waiting.some(({ id }) => id === card.id);
  const chosen = cards.filter((card) => ticked.includes(card.id) && isWaiting(card));
  const total = totalOf(chosen);
  // A card that goes changes what the button would approve.
  const delay = useAnswerDelay(cards.map(isWaiting).join());
  const answer = useAction(async (approve: boolean) => {
    for (const { id } of chosen) {
      await invoke('cards.answer', { id, approve });
      onAnswered(id);
    }
    onNews(`You last ${approve ? 'approved' : 'denied'} ${plural(chosen.length, 'card')}.`);
    onClose();
  });
  const state = { pending: answer.pending, disabled: chosen.length === 0 };

  return (
    <Dialog
      title={`Review ${plural(cards.length, 'similar card')}`}
      wide
      unsaved={false}
      onClose={onClose}
      actions={
        <>
          <Button variant="danger" {...state} onClick={() => answer.run(false)}>
            Deny {chosen.length}
          </Button>
          <ApproveButton delay={delay} {...state} onApprove={() => answer.run(true)}>
            Approve {chosen.length}
            {total && ` for ${total}`}
          </ApproveButton>
        </>
      }
    >
      <p className="muted">Your answer goes to each ticked card. The others keep waiting.</p>
      <ErrorNotice error={answer.error} />
      {cards.map((card) => (
        <div key={card.id} className="similar-card panel panel-body stack gap-3">
          <Row spread>
            <Checkbox
              label={<AgentText text={nameOf(card)} />}
              checked={chosen.includes(card)}
              disabled={!isWaiting(card)}
              onChange={(on) => setTicked(on ? [...ticked, card.id] : ticked.filter((id) => id !== card.id))}
            />
            {isWaiting(card) ? <Deadline card={card} /> : <Tag>no longer waiting</Tag>}
          </Row>
          <Lead card={card} />
          <CardBody card={card} />
          {isWaiting(card) && <NoteField card={card} />}
        </div>
      ))}
    </Dialog>
  );
}
