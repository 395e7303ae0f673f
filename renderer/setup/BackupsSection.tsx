import { useState, type ReactNode } from 'react';
import type { BackupListing } from '../../main/protocol/backup.ts';
import { formatBytes, visible } from '../../main/protocol/text.ts';
import {
  Button,
  buttonColumn,
  desktop,
  Dialog,
  DiffView,
  ErrorNotice,
  fullTime,
  invoke,
  Loaded,
  Notice,
  Panel,
  Stack,
  Table,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';

interface RestoreDialogProps {
  path: string;
  onRestored: (outcome: string) => void;
  onClose: () => void;
}

function RestoreDialog({ path, onRestored, onClose }: RestoreDialogProps): ReactNode {
  const review = useCommand('backup.review', { path });
  const restore = useAction(async (fingerprint: string) => {
    const { at, keptIn } = await invoke('backup.restore', { path, fingerprint });
    onRestored(`The backup of ${fullTime(at)} is restored. The store that it replaced is kept in ${keptIn}.`);
  });
  const { data } = review;
  return (
    <Dialog
      title={data ? `Restore the backup of ${fullTime(data.at)}?` : 'Restore a backup'}
      wide={data?.diff !== undefined}
      // A restore that is under way cannot be cancelled.
      onClose={() => restore.pending || onClose()}
      actions={
        data && (
          <Button variant="primary" pending={restore.pending} onClick={() => restore.run(data.fingerprint)}>
            {restore.pending ? 'Restoring…' : 'Restore'}
          </Button>
        )
      }
    >
      <ErrorNotice error={restore.error} />
      <Loaded query={review}>
        {({ lines = [], warnings = [], diff }) => (
          <Stack>
            <Warnings warnings={warnings} />
            <ul className="setup-lines">
              {lines.map((line) => (
                <li key={line}>{visible(line)}</li>
              ))}
            </ul>
            {diff && <DiffView diff={diff} />}
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

function CopiesTable(props: { listing: BackupListing; onChoose: (path: string) => void }): ReactNode {
  const { listing, onChoose } = props;
  const rows = [
    ...listing.daily.map((copy) => ({ ...copy, kind: 'Daily copy' })),
    ...listing.replaced.map((copy) => ({ ...copy, kind: 'Replaced by a restore' })),
  ].sort((first, second) => second.at - first.at);
  if (rows.length === 0)
    return (
      <p className="setting muted">There is no copy yet. The first is made a minute after the app starts.</p>
    );
  return (
    <Table
      label="Copies of the store"
      rows={rows}
      rowKey={({ path }) => path}
      columns={[
        { header: 'Made', cell: ({ at }) => fullTime(at) },
        { header: 'Kind', cell: ({ kind }) => kind },
        { header: 'Size', align: 'end', cell: ({ bytes }) => formatBytes(bytes) },
        buttonColumn('Restore', ({ path, at }: { path: string; at: number }) => (
          <Button small aria-label={`Restore the copy of ${fullTime(at)}`} onClick={() => onChoose(path)}>
            Restore…
          </Button>
        )),
      ]}
    />
  );
}

export function BackupsSection(): ReactNode {
  const listing = useCommand('backup.list', {});
  const [chosen, setChosen] = useState<string>();
  const [outcome, setOutcome] = useState<{ text: string; problem?: string }>();
  const backUp = useAction(async () => {
    setOutcome(undefined);
    const saved = await desktop('saveBackup', {});
    if (!saved) return;
    const { path, bytes, problem } = saved;
    setOutcome({
      text: `Backed up to ${path} (${formatBytes(bytes)}). It is not encrypted, so keep it private.`,
      problem,
    });
  });
  const pick = useAction(async () => {
    const file = await desktop('pickBackup', {});
    if (file) setChosen(file.path);
  });
  const problem = listing.data?.problem;
  return (
    <Panel
      title="Backups"
      flush
      description="A copy is made each day, and the last seven are kept on this disk. Keep a backup of your own on another."
      actions={
        <>
          <Button pending={pick.pending} onClick={() => pick.run()}>
            Restore from a file…
          </Button>
          <Button pending={backUp.pending} onClick={() => backUp.run()}>
            Back up…
          </Button>
        </>
      }
    >
      <div className="wrap-anywhere inset hide-if-empty stack gap-2">
        <ErrorNotice error={backUp.error} onDismiss={backUp.reset} />
        <ErrorNotice error={pick.error} onDismiss={pick.reset} />
        <Warnings warnings={problem ? [problem] : []} />
        {outcome && <Notice tone="good">{visible(outcome.text)}</Notice>}
        <Warnings
          title="The chain of receipts is broken"
          warnings={outcome?.problem ? [outcome.problem] : []}
        />
      </div>
      <Loaded query={listing}>{(data) => <CopiesTable listing={data} onChoose={setChosen} />}</Loaded>
      {chosen && (
        <RestoreDialog
          path={chosen}
          onClose={() => setChosen(undefined)}
          onRestored={(text) => {
            setChosen(undefined);
            setOutcome({ text });
          }}
        />
      )}
    </Panel>
  );
}
