// The two ways that a verb gets looser. Each shows the founder every such tool first.
import { useState, type ReactNode } from 'react';
import type { Change, ImportPreview } from '../../main/protocol/catalog.ts';
import { messageOf } from '../../main/protocol/errors.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  buttonColumn,
  ConfirmDialog,
  desktop,
  Dialog,
  ErrorNotice,
  invoke,
  Notice,
  Panel,
  Table,
  useAction,
  VerbTag,
  type Column,
} from '../ui/index.ts';

const COLUMNS: Column<Change>[] = [
  { header: 'Tool', cell: ({ tool }) => <AgentText text={tool} code /> },
  { header: 'Now', cell: ({ from }) => <VerbTag verb={from} /> },
  { header: 'Would be', cell: ({ to }) => <VerbTag verb={to} /> },
];

function LooserTools({ changes, more = [] }: { changes: Change[]; more?: Column<Change>[] }): ReactNode {
  return (
    <Panel flush>
      <Table
        label="Looser verbs"
        columns={[...COLUMNS, ...more]}
        rows={changes}
        rowKey={({ tool }) => tool}
      />
    </Panel>
  );
}

export function HeldVerbs({ held }: { held: Change[] }): ReactNode {
  // What was on screen when it opened, so that a sync meanwhile adds nothing unread to Accept all.
  const [reviewed, setReviewed] = useState<Change[]>();
  const accept = useAction(async (changes: Change[]) => {
    await invoke('catalog.accept', { changes });
    const left = reviewed?.filter((change) => !changes.includes(change));
    setReviewed(left?.length ? left : undefined);
  });
  const acceptOne: Column<Change> = buttonColumn('Accept', (change) => (
    <Button small aria-label={`Accept ${change.tool}`} onClick={() => accept.run([change])}>
      Accept
    </Button>
  ));
  return (
    <>
      <Notice
        tone="warning"
        title={`${plural(held.length, 'tool')} would get a looser verb`}
        actions={
          <Button
            onClick={() => {
              accept.reset();
              setReviewed(held);
            }}
          >
            Review
          </Button>
        }
      >
        The stricter verbs stay in force until you accept the new ones.
      </Notice>
      {reviewed && (
        <Dialog
          title="Accept looser verbs?"
          wide
          onClose={() => setReviewed(undefined)}
          actions={
            <Button variant="primary" pending={accept.pending} onClick={() => accept.run(reviewed)}>
              Accept all
            </Button>
          }
        >
          <p>A look or a draft runs with no card, and a look runs even while agents are halted.</p>
          <LooserTools changes={reviewed} more={[acceptOne]} />
          <ErrorNotice error={accept.error} />
        </Dialog>
      )}
    </>
  );
}

export function ImportButton({ onError }: { onError: (error: string | undefined) => void }): ReactNode {
  const [chosen, setChosen] = useState<ImportPreview & { text: string }>();

  async function choose(): Promise<void> {
    onError(undefined);
    const file = await desktop('readFile', { title: 'Import arcade_verbs.json', extensions: ['json'] });
    if (file) setChosen({ text: file.text, ...(await invoke('catalog.previewImport', { text: file.text })) });
  }

  return (
    <>
      <Button onClick={() => choose().catch((error: unknown) => onError(messageOf(error)))}>
        Import a file…
      </Button>
      {chosen && (
        <ConfirmDialog
          title={`Import ${plural(chosen.tools, 'tool')}?`}
          wide={chosen.looser.length > 0}
          onClose={() => setChosen(undefined)}
          label="Import"
          onConfirm={() => invoke('catalog.import', { text: chosen.text })}
        >
          <p>
            {chosen.added} new, {chosen.stricter.length} stricter, {chosen.looser.length} looser. Where a
            tool’s name calls for a stricter verb than the file’s, the name wins.
          </p>
          {chosen.looser.length > 0 && <LooserTools changes={chosen.looser} />}
        </ConfirmDialog>
      )}
    </>
  );
}
