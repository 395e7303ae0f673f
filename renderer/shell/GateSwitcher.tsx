import type { ReactNode } from 'react';
import type { Screen } from '../../main/protocol/events.ts';
import { OWN_GATE, type GateSummary } from '../../main/protocol/gates.ts';
import { Icon, navigate, useGates } from '../ui/index.ts';

function GateState({ gate: { problem, halted, waiting } }: { gate: GateSummary }): ReactNode {
  if (waiting > 0) return <span className="sidebar-count">{waiting}</span>;
  if (!problem && !halted) return null;
  const [words, icon, tone] = problem
    ? (['Not reached', 'warning', 'warning'] as const)
    : (['Halted', 'halt', 'danger'] as const);
  return (
    <span className={`gate-state line tone-${tone}`} role="img" aria-label={words} title={words}>
      <Icon name={icon} />
    </span>
  );
}

/** Nothing, unless the tray serves more than one gate. */
export function GateSwitcher({ screen }: { screen: Screen }): ReactNode {
  const { all, shown } = useGates();
  if (all.length < 2) return null;
  return (
    <div className="gate-switcher stack" role="group" aria-label="Gates">
      {all.map((gate) => (
        <button
          key={gate.id}
          type="button"
          className="sidebar-link line"
          aria-current={gate === shown ? 'true' : undefined}
          title={gate.name}
          onClick={() => navigate({ screen: gate.waiting > 0 ? 'cards' : screen, gate: gate.id })}
        >
          <Icon name={gate.id === OWN_GATE ? 'laptop' : 'server'} />
          <span className="grow truncate">{gate.name}</span>
          <GateState gate={gate} />
        </button>
      ))}
    </div>
  );
}
