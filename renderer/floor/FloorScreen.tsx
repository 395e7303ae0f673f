import type { ReactNode } from 'react';
import { clip, visible } from '../../engine/text/visible.ts';
import { navigate, Page, SelectField, useCommand, type ScreenProps } from '../ui/index.ts';
import { LiveRoom } from './LiveRoom.tsx';
import { ModelCost } from './ModelCost.tsx';
import { ReplayRoom } from './ReplayRoom.tsx';
import './floor.css';

function ViewChoice({ id }: ScreenProps): ReactNode {
  const { data: recent = [], reload } = useCommand('floor.workOrders', {});
  const isListed = id === undefined || recent.some(({ name }) => name === id);
  const replays = isListed ? recent : [{ name: id, label: 'this work order' }, ...recent];
  return (
    <SelectField
      label="Show"
      hideLabel
      options={[
        { value: '', label: 'Live' },
        ...replays.map(({ name, label }) => ({ value: name, label: `Replay ${clip(visible(label), 48)}` })),
      ]}
      value={id ?? ''}
      onFocus={reload}
      onPointerEnter={reload}
      onChange={(name) => navigate({ screen: 'floor', id: name || undefined })}
    />
  );
}

/** With an `id`, replays that work order. */
export function FloorScreen({ id }: ScreenProps): ReactNode {
  return (
    <Page
      title="Floor"
      description="Your agents at work, drawn from their receipts."
      actions={<ViewChoice id={id} />}
    >
      {id === undefined ? <LiveRoom /> : <ReplayRoom key={id} workOrder={id} />}
      <ModelCost />
    </Page>
  );
}
