import type { ReactNode } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import { folderOf } from '../../main/protocol/wording/card-lead.ts';
import { AgentText, GateTag, Tag, VerbTag } from '../ui/index.ts';
import { askerOf } from './card-text.ts';

/** How many sentences stand above the call, the title included. More would push it out of sight. */
export const SENTENCES_ABOVE = 4;

export function Sentences({ sentences }: { sentences: string[] }): ReactNode {
  return (
    sentences.length > 0 && (
      <ul className="card-sentences">
        {sentences.map((sentence) => (
          <li key={sentence}>
            <AgentText text={sentence} />
          </li>
        ))}
      </ul>
    )
  );
}

/** What stands under a card's title: what else the call would do, who asks, and where. */
export function Lead({ card }: { card: Card }): ReactNode {
  const asker = (
    <strong>
      <AgentText text={askerOf(card)} />
    </strong>
  );
  if (card.kind === 'request') {
    return (
      <div className="card-who">
        <GateTag />
        <Tag tone="draft">request</Tag>
        <p className="card-asker grow">Asked by {asker}</p>
      </div>
    );
  }
  const { lead, tool } = card;
  const folder = folderOf(card);
  const more = lead.length - SENTENCES_ABOVE;

  return (
    <>
      <Sentences sentences={lead.slice(1, SENTENCES_ABOVE)} />
      {more > 0 && <p className="card-lead-more">and {more} more, listed under the call</p>}
      <div className="card-who">
        <GateTag />
        <VerbTag verb={card.verb} />
        {card.exception && <Tag tone="danger">exception to a limit</Tag>}
        <p className="card-asker grow">
          {asker} wants to run {lead.length > 0 ? <AgentText text={tool} code /> : 'this'}
          {folder && (
            <>
              {' '}
              in <AgentText text={folder} code />
            </>
          )}
        </p>
      </div>
    </>
  );
}
