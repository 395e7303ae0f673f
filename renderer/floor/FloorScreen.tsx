import type { ReactNode } from 'react';
import { visible } from '../../main/protocol/text.ts';
import { runLabel } from '../../main/protocol/wording/run-name.ts';
import {
  ErrorNotice,
  invoke,
  navigate,
  Notice,
  Page,
  Segmented,
  SelectField,
  useAction,
  useCommand,
  useRunName,
  type ScreenProps,
} from '../ui/index.ts';
import { LiveRoom } from './LiveRoom.tsx';
import { ModelCost } from './ModelCost.tsx';
import { ReplayRoom } from './ReplayRoom.tsx';
import './floor.css';

const LONGEST_CHOICE = 44;

const show = (workOrder?: string): void => navigate({ screen: 'floor', id: workOrder });

function WorkOrderChoice({ chosen }: { chosen: string }): ReactNode {
  const recent = useCommand('floor.workOrders', {}).data ?? [];
  const chosenRun = useRunName({ workOrder: chosen });
  const isListed = recent.some(({ name }) => name === chosen);
  const choices = isListed ? recent : [{ name: chosen, run: chosenRun }, ...recent];
  const options = choices.map(({ name, run }) => ({
    value: name,
    label: runLabel({ ...run, what: visible(run.what) }, LONGEST_CHOICE),
  }));
  return (
    <SelectField label="Work order to replay" hideLabel options={options} value={chosen} onChange={show} />
  );
}

/** With an `id`, replays that work order. */
export function FloorScreen({ id }: ScreenProps): ReactNode {
  const replayLatest = useAction(async () => {
    const [latest] = await invoke('floor.workOrders', {});
    if (latest) show(latest.name);
    return latest !== undefined;
  });
  return (
    <Page
      title="Floor"
      description="Your agents at work, drawn from their receipts."
      actions={
        <>
          {id !== undefined && <WorkOrderChoice chosen={id} />}
          <Segmented
            label="View"
            options={{ live: 'Live', replay: 'Replay' }}
            value={id === undefined ? 'live' : 'replay'}
            onChange={(view) => (view === 'live' ? show() : replayLatest.run())}
          />
        </>
      }
    >
      <ErrorNotice error={replayLatest.error} />
      {replayLatest.result === false && (
        <Notice title="Nothing to replay yet">
          No recent call has a work order. Each kanban task and cron run is one, and an agent can name its
          own.
        </Notice>
      )}
      {id === undefined ? <LiveRoom /> : <ReplayRoom key={id} workOrder={id} />}
      <ModelCost />
    </Page>
  );
}
