import { useState, type ReactNode } from 'react';
import type { Grid } from '../../main/protocol/arcade.ts';
import { Button, ConfirmDialog, invoke, SelectField } from '../ui/index.ts';

export function AddApp({ apps }: { apps: Grid['otherApps'] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  return (
    <>
      <Button icon="plus" onClick={() => setChosen(apps[0]?.name)}>
        Add an app
      </Button>
      {chosen && (
        <ConfirmDialog
          title="Add an app"
          label="Add"
          onConfirm={() => invoke('arcade.showApp', { toolkit: chosen })}
          onClose={() => setChosen(undefined)}
        >
          <SelectField
            label="App"
            hint="For roles that are granted every app. This only gives it a column, so that you can connect it."
            value={chosen}
            options={apps.map(({ name, title }) => ({ value: name, label: title }))}
            onChange={setChosen}
          />
        </ConfirmDialog>
      )}
    </>
  );
}
