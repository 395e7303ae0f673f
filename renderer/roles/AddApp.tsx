import { useState, type ReactNode } from 'react';
import { Button, Dialog, ErrorNotice, invoke, SelectField, useAction } from '../ui/index.ts';
import type { Grid } from './RoleGrid.tsx';

export function AddApp({ apps }: { apps: Grid['otherApps'] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const add = useAction(async (toolkit: string) => {
    await invoke('arcade.showApp', { toolkit });
    setChosen(undefined);
  });
  return (
    <>
      <Button
        icon="plus"
        onClick={() => {
          add.reset();
          setChosen(apps[0]?.name);
        }}
      >
        Add an app
      </Button>
      {chosen && (
        <Dialog
          title="Add an app"
          onClose={() => setChosen(undefined)}
          actions={
            <Button variant="primary" pending={add.pending} onClick={() => add.run(chosen)}>
              Add
            </Button>
          }
        >
          <SelectField
            label="App"
            hint="For roles that are granted every app. This only gives it a column, so that you can connect it."
            value={chosen}
            options={apps.map(({ name, title }) => ({ value: name, label: title }))}
            onChange={setChosen}
          />
          <ErrorNotice error={add.error} />
        </Dialog>
      )}
    </>
  );
}
