import { useEffect, type ReactNode } from 'react';
import {
  Button,
  EmptyState,
  ErrorNotice,
  invoke,
  Loaded,
  navigate,
  Notice,
  onTopics,
  Page,
  SelectField,
  useAction,
  useCommand,
  Warnings,
  type ScreenProps,
} from '../ui/index.ts';
import { RoleGrid } from './RoleGrid.tsx';

const refetchOn = onTopics('policy');

export function RolesScreen({ id }: ScreenProps): ReactNode {
  const status = useCommand('arcade.status', {}, { refetchOn }).data;
  const query = useCommand('arcade.connections', {}, { refetchOn });
  const showApp = useAction((toolkit: string) => invoke('arcade.showApp', { toolkit }));
  const { reload } = query;
  const otherApps = query.data?.otherApps ?? [];
  const problem = query.data?.roles.flatMap(({ cells }) => cells).find((cell) => cell.problem)?.problem;
  const needsKey = status?.key.source === 'none' && Boolean(query.data?.apps.length);

  // A sign-in can also be made or removed in the browser, with no word to us.
  useEffect(() => {
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [reload]);

  return (
    <Page
      title="Roles"
      description="Each role signs in to its apps under its own name at Arcade."
      actions={
        <>
          {otherApps.length > 0 && (
            <SelectField
              label="Add an app"
              hideLabel
              value=""
              options={[
                { value: '', label: 'Add an app…' },
                ...otherApps.map(({ name, title }) => ({ value: name, label: title })),
              ]}
              onChange={(name) => name && showApp.run(name)}
            />
          )}
          <Button icon="refresh" onClick={reload}>
            Refresh
          </Button>
        </>
      }
    >
      {needsKey ? (
        <Notice
          title="Add your Arcade key to connect apps"
          actions={<Button onClick={() => navigate({ screen: 'setup' })}>Open Setup</Button>}
        >
          It stays in your keychain. Agents never see it.
        </Notice>
      ) : (
        <ErrorNotice error={problem ?? showApp.error} />
      )}
      <Warnings warnings={status?.warnings ?? []} />
      <Loaded query={query}>
        {(grid) =>
          grid.roles.length > 0 ? (
            <RoleGrid grid={grid} shown={id} hasKey={!needsKey} />
          ) : (
            <EmptyState
              icon="roles"
              title="No roles yet"
              actions={
                <>
                  <Button variant="primary" onClick={() => navigate({ screen: 'company' })}>
                    Found a company
                  </Button>
                  <Button onClick={() => navigate({ screen: 'policy' })}>Edit the policy</Button>
                </>
              }
            >
              A role says which apps an agent may look, draft and ship in.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
