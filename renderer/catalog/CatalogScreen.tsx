import { useState, type ReactNode } from 'react';
import { plural } from '../../main/protocol/text.ts';
import {
  Button,
  EmptyState,
  ErrorNotice,
  invoke,
  Loaded,
  navigate,
  Notice,
  Page,
  Progress,
  RelativeTime,
  Stack,
  useAction,
  useCommand,
} from '../ui/index.ts';
import { HeldVerbs, ImportButton } from './changes.tsx';
import { ToolList } from './ToolList.tsx';

export function CatalogScreen(): ReactNode {
  const status = useCommand('catalog.status', {}).data;
  const counts = useCommand('catalog.list', { limit: 1 });
  const hasKey = useCommand('arcade.status', {}).data?.key.source !== 'none';
  const [importError, setImportError] = useState<string>();
  const sync = useAction(() => {
    setImportError(undefined);
    return invoke('catalog.sync', {});
  });
  const { summary, progress, policyUses, roles = [] } = status ?? {};
  const isEmpty = counts.data?.total === 0;

  const actions = (
    <>
      <ImportButton
        onError={(error) => {
          sync.reset();
          setImportError(error);
        }}
      />
      <Button
        variant={summary ? 'plain' : 'primary'}
        icon={hasKey ? 'refresh' : 'key'}
        pending={progress !== undefined}
        onClick={() => (hasKey ? sync.run() : navigate({ screen: 'setup', id: 'arcade' }))}
      >
        {hasKey ? 'Sync from Arcade' : 'Add your Arcade key'}
      </Button>
    </>
  );
  const description = summary ? (
    <>
      {plural(summary.tools, 'tool')} in {plural(summary.toolkits, 'toolkit')},{' '}
      {summary.source === 'sync' ? 'synced' : 'imported'} <RelativeTime at={summary.at} />.
    </>
  ) : (
    'Every Arcade tool is a look, a draft or a ship.'
  );

  return (
    <Page title="Catalog" description={description} actions={!isEmpty && actions} fill>
      {progress && (
        <Stack gap={1}>
          <Progress label="Sync" value={progress.total ? progress.done : undefined} max={progress.total} />
          <p className="muted small">
            {progress.total
              ? `${progress.done.toLocaleString('en-US')} of ${plural(progress.total, 'tool')}`
              : 'Asking Arcade…'}
          </p>
        </Stack>
      )}
      <ErrorNotice error={importError ?? sync.error} />
      {summary && summary.held.length > 0 && <HeldVerbs held={summary.held} />}
      {summary && policyUses !== true && (
        <Notice>
          Your policy {policyUses ? 'reads its own catalog file' : 'uses only its own rules'}. To use the
          verbs kept here, give it <span className="code">catalog: true</span>.
        </Notice>
      )}
      {!summary && policyUses === true && !isEmpty && (
        <Notice tone="warning">
          Until you sync or import, every Arcade tool that no rule names is denied.
        </Notice>
      )}
      <Loaded query={counts}>
        {({ total }) =>
          total > 0 ? (
            <ToolList roles={roles} />
          ) : (
            <EmptyState icon="catalog" title="No catalog yet" actions={actions}>
              Sync it from Arcade, your own toolkits included, or import an arcade_verbs.json. Until then, a
              tool that no rule names is denied.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
