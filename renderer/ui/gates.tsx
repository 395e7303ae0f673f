// Which gate this page is about, among those that the tray serves.
import type { ReactNode } from 'react';
import { OWN_GATE, type GateSummary } from '../../main/protocol/gates.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import { desktop } from './bridge.ts';
import { Icon } from './Icon.tsx';
import { PAGE_GATE } from './navigation.ts';
import { useGateQuery } from './queries.ts';
import { Tag } from './tags.tsx';

interface Gates {
  all: GateSummary[];
  shown?: GateSummary;
  others: GateSummary[];
  /** Undefined while there is only one gate, which then needs no name. */
  shownName?: string;
}

const refetchOn = ({ type }: WindowEvent): boolean => type === 'gates-changed';

export function useGates(): Gates {
  const all = useGateQuery(['gates'], () => desktop('gates', {}), { refetchOn }).data ?? [];
  const shown = all.find(({ id }) => id === PAGE_GATE);
  const others = all.filter((gate) => gate !== shown);
  return { all, shown, others, shownName: others.length > 0 ? shown?.name : undefined };
}

export function GateTag(): ReactNode {
  const { shownName } = useGates();
  return (
    shownName && (
      <Tag title="The gate that this is from">
        <Icon name={PAGE_GATE === OWN_GATE ? 'laptop' : 'server'} size={13} />
        <span className="tag-words">{shownName}</span>
      </Tag>
    )
  );
}
