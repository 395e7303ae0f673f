import type { ReactNode } from 'react';
import { listOf } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  EmptyState,
  ErrorNotice,
  Loaded,
  navigate,
  Notice,
  Page,
  useCommand,
  Warnings,
  type ScreenProps,
} from '../ui/index.ts';
import { AddApp } from './AddApp.tsx';
import { OtherSignIns } from './OtherSignIns.tsx';
import { RoleGrid } from './RoleGrid.tsx';

export function RolesScreen({ id }: ScreenProps): ReactNode {
  const status = useCommand('arcade.status', {}).data;
  // A sign-in can also be made or removed in the browser, with no word to us.
  const query = useCommand('arcade.connections', {}, { refetchOnWindowFocus: true });
  const otherApps = query.data?.otherApps ?? [];
  const cells = query.data?.roles.flatMap((role) => role.cells) ?? [];
  const problem = cells.find((cell) => cell.problem)?.problem;
  const missingSecrets = [...new Set(cells.flatMap((cell) => cell.missingSecrets ?? []))];
  const needsKey = status?.key.source === 'none' && Boolean(query.data?.apps.length);

  return (
    <Page
      title="Roles"
      description="The apps that each role is granted, and whether it is signed in to them."
      actions={
        <>
          {otherApps.length > 0 && <AddApp apps={otherApps} />}
          {query.data?.lacksCatalog && (
            <Button variant="primary" onClick={() => navigate({ screen: 'catalog' })}>
              Get the catalog
            </Button>
          )}
          <Button icon="refresh" onClick={query.refetch}>
            Refresh
          </Button>
        </>
      }
    >
      {needsKey ? (
        <Notice
          title="Add your Arcade key to connect apps"
          actions={<Button onClick={() => navigate({ screen: 'setup', id: 'arcade' })}>Open Setup</Button>}
        >
          Only Countersign holds it. Agents never see it.
        </Notice>
      ) : (
        <ErrorNotice error={problem} />
      )}
      {missingSecrets.length > 0 && (
        <Notice tone="warning">
          Some tools need <AgentText text={listOf(missingSecrets)} />, which Arcade did not have at the last
          sync. Add secrets in Arcade’s dashboard, then sync the catalog.
        </Notice>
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
                  <Button onClick={() => navigate({ screen: 'policy', id: 'roles' })}>Edit the policy</Button>
                </>
              }
            >
              A role says which apps an agent may look, draft and ship in.
            </EmptyState>
          )
        }
      </Loaded>
      <OtherSignIns signIns={query.data?.otherSignIns ?? []} />
    </Page>
  );
}
