import { useState, type ReactNode } from 'react';
import { plural, visible } from '../../main/protocol/text.ts';
import { MandateImport } from '../mandates/MandateImport.tsx';
import {
  Button,
  ConfirmDialog,
  invoke,
  Loaded,
  Panel,
  PolicyChange,
  useAction,
  useCommand,
} from '../ui/index.ts';
import { Setting } from './Setting.tsx';

const SHOWN_LINES = 5;

const Path = ({ path }: { path: string }): ReactNode => <span className="code">{visible(path)}</span>;

function PolicyDialog({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const found = useCommand('import.previewPolicy', { path });
  const { text = '', preview } = found.data ?? {};
  const accept = (): Promise<unknown> => invoke('import.policy', { path, text });
  return (
    <ConfirmDialog
      wide
      title="Import this policy?"
      label="Put it in force"
      disabled={!preview?.ok}
      onConfirm={accept}
      onClose={onClose}
    >
      <Loaded query={found}>{(data) => <PolicyChange preview={data.preview} />}</Loaded>
    </ConfirmDialog>
  );
}

function PolicyRow({ path }: { path: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Setting name="Policy of Arcade for Hermes" hint={<Path path={path} />}>
      <Button onClick={() => setOpen(true)}>Review policy</Button>
      {isOpen && <PolicyDialog path={path} onClose={() => setOpen(false)} />}
    </Setting>
  );
}

const linesText = (lines: number[]): string =>
  `${plural(lines.length, 'line')} (${lines.slice(0, SHOWN_LINES).join(', ')}${lines.length > SHOWN_LINES ? ', …' : ''})`;

function ReceiptsRow({ path }: { path: string }): ReactNode {
  const { run, pending, error, result } = useAction(() => invoke('import.receipts', { path }));
  const { unreadableLines: skipped = [], incomplete = [] } = result ?? {};
  const unread = [...new Set(incomplete.flatMap(({ fields }) => fields))];
  const problems = [
    skipped.length > 0 && `Not receipts, and skipped: ${linesText(skipped)}.`,
    unread.length > 0 &&
      `Imported without the ${unread.join(' or ')}, which could not be read: ${linesText(incomplete.map(({ line }) => line))}.`,
    unread.includes('amount') && 'Such an amount counts toward no limit or total.',
  ];
  return (
    <Setting
      name="Receipts of Arcade for Hermes"
      hint={<Path path={path} />}
      problem={error ?? (problems.filter(Boolean).join(' ') || undefined)}
    >
      <span className="muted" role="status">
        {result &&
          `${plural(result.imported, 'receipt')} imported${result.known > 0 ? `, ${result.known} here already` : ''}`}
      </span>
      <Button pending={pending} onClick={() => run()}>
        Import receipts
      </Button>
    </Setting>
  );
}

function HaltRow({ reason }: { reason: string }): ReactNode {
  const isHalted = useCommand('status', {}).data?.halted;
  const { run, pending, error } = useAction(() => invoke('import.halt', { reason }));
  return (
    <Setting
      name="Arcade for Hermes is halted"
      hint={visible(reason) || 'It gives no reason.'}
      problem={error}
    >
      <Button disabled={isHalted} pending={pending} onClick={() => run()}>
        {isHalted ? 'Halted here too' : 'Halt here too'}
      </Button>
    </Setting>
  );
}

export function ImportSection(): ReactNode {
  const found = useCommand('import.find', {});
  return (
    <Panel
      title="Import"
      flush
      description="Bring over what the Arcade for Hermes and Mandate plugins kept. Their files are only read."
    >
      <Loaded query={found}>
        {({ policies, receipts, halts }) => (
          <>
            {policies.map((path) => (
              <PolicyRow key={path} path={path} />
            ))}
            {receipts.map((path) => (
              <ReceiptsRow key={path} path={path} />
            ))}
            {halts.map(({ path, reason }) => (
              <HaltRow key={path} reason={reason} />
            ))}
            {policies.length + receipts.length + halts.length === 0 && (
              <Setting
                name="Arcade for Hermes"
                hint="No policy or receipts were found in Hermes's profiles."
              />
            )}
          </>
        )}
      </Loaded>
      <MandateImport />
    </Panel>
  );
}
