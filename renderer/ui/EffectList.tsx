import { useState, type ReactNode } from 'react';
import type { EffectReport } from '../../main/protocol/effects.ts';
import { effectGroups } from '../../main/protocol/wording/effects.ts';
import { Button } from './Button.tsx';
import { Facts } from './layout.tsx';
import { AgentText } from './text.tsx';
import './effect-list.css';

const SHOWN_WHEN_FOLDED = 8;

function Items({ items, folds }: { items: string[]; folds?: boolean }): ReactNode {
  const [isFolded, setFolded] = useState(true);
  const canFold = folds && items.length > SHOWN_WHEN_FOLDED;
  return (
    <>
      <ul className="effect-items">
        {(canFold && isFolded ? items.slice(0, SHOWN_WHEN_FOLDED) : items).map((item) => (
          <li key={item}>
            <AgentText text={item} code />
          </li>
        ))}
      </ul>
      {canFold && (
        <Button variant="link" className="small" onClick={() => setFolded(!isFolded)}>
          {isFolded ? `Show all ${items.length}` : 'Show fewer'}
        </Button>
      )}
    </>
  );
}

/**
 * The files, requests and programs of a call, grouped by what is done to them. It shows no hazards. `folds` shortens
 * a long group, which a card must not do.
 */
export function EffectList({ report, folds }: { report: EffectReport; folds?: boolean }): ReactNode {
  const facts = effectGroups(report).map(({ heading, items }) => [
    heading,
    <Items key={heading} items={items} folds={folds} />,
  ]);
  return facts.length > 0 && <Facts facts={Object.fromEntries(facts)} />;
}
