import { useEffect, useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { raiserOf } from '../../main/protocol/card.ts';
import { formatMoney, visible } from '../../main/protocol/text.ts';
import { shortLead } from '../../main/protocol/wording/card-lead.ts';
import { gistOf, Icon, indexAfterKey, useShortcuts } from '../ui/index.ts';
import { gistValuesOf, nameOf } from './card-text.ts';
import { Deadline } from './Deadline.tsx';
import type { Selection } from './use-selection.ts';

const lastPartOf = (folder: string): string => folder.split(/[/\\]/).findLast(Boolean) ?? folder;

export function CardList({ selection }: { selection: Selection }): ReactNode {
  const { cards, card: current, select } = selection;
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const position = cards.findIndex((card) => card.id === current?.id);

  function move(key: string, event?: KeyboardEvent): void {
    const index = indexAfterKey(key, position, cards.length);
    if (index === undefined) return;
    event?.preventDefault();
    select(cards[index]?.id);
  }

  useShortcuts({ J: () => move('j'), K: () => move('k') });
  useEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [current?.id]);

  return (
    <div
      ref={list}
      className="card-list stack"
      role="listbox"
      aria-label="Waiting cards"
      aria-activedescendant={current && `${id}-${position}`}
      tabIndex={0}
      onKeyDown={(event) => move(event.key, event)}
    >
      {cards.map((card, index) => (
        <div
          key={card.id}
          id={`${id}-${index}`}
          className="card-item stack choice"
          role="option"
          aria-selected={index === position}
          onClick={() => select(card.id)}
        >
          <div className="card-item-line line">
            <strong className="card-item-name grow">
              {(card.kind === 'call' && shortLead(card.lead)) || nameOf(card)}
            </strong>
            {card.warnings.length > 0 && (
              <span className="card-item-warning" role="img" aria-label="Has a warning">
                <Icon name="warning" size={14} />
              </span>
            )}
            {card.kind === 'call' && card.money && (
              <strong>{formatMoney(card.money.amount, card.money.currency)}</strong>
            )}
          </div>
          <p className="muted small truncate">{gistOf(gistValuesOf(card))}</p>
          <div className="card-item-line line">
            <span className="grow truncate muted small">
              {visible(raiserOf(card))}
              {card.kind === 'call' && card.cwd && ` in ${visible(lastPartOf(card.cwd))}`}
            </span>
            <Deadline card={card} />
          </div>
        </div>
      ))}
    </div>
  );
}
