import type { ReactNode } from 'react';
import type { EffectReport } from '../../main/protocol/effects.ts';
import { effectGroups } from '../../main/protocol/wording/effects.ts';
import { Facts } from './layout.tsx';
import { AgentText } from './text.tsx';
import './effect-list.css';

/** The files, requests and programs of a call, grouped by what is done to them. It shows no hazards. */
export function EffectList({ report }: { report: EffectReport }): ReactNode {
  const facts = effectGroups(report).map(({ heading, items }) => [
    heading,
    <ul key={heading} className="effect-items">
      {items.map((item) => (
        <li key={item}>
          <AgentText text={item} code />
        </li>
      ))}
    </ul>,
  ]);
  return facts.length > 0 && <Facts facts={Object.fromEntries(facts)} />;
}
