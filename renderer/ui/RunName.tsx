import type { ReactNode } from 'react';
import { visible } from '../../main/protocol/text.ts';
import {
  runLabel,
  runName,
  type RunFacts,
  type RunName as Name,
} from '../../main/protocol/wording/run-name.ts';
import { useCommand } from './queries.ts';
import { AgentText } from './text.tsx';

/** A work order's name. Until the gate has looked it up, it is made from `facts` alone. */
export function useRunName(facts: RunFacts): Name {
  return useCommand('workOrders.name', { work_order: facts.workOrder }).data ?? runName(facts);
}

/** On one line. Where room is short, the name gives way and the time stays. The id is in the tooltip. */
export function RunName(facts: RunFacts): ReactNode {
  const { workOrder } = facts;
  const name = useRunName(facts);
  const label = runLabel(name);
  return (
    <span className="run-name" title={visible(label === workOrder ? label : `${label} (${workOrder})`)}>
      <span className="truncate">
        <AgentText text={name.what} />
      </span>
      {name.when && <span className="run-name-time">, {name.when}</span>}
    </span>
  );
}
