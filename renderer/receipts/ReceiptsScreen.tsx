import { useState, type ReactNode } from 'react';
import { plural } from '../../main/protocol/text.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import {
  Button,
  EmptyState,
  ErrorNotice,
  invoke,
  navigate,
  Notice,
  Page,
  useAction,
  useCommand,
  useDebounced,
  useShortcuts,
  VirtualTable,
  type ScreenProps,
} from '../ui/index.ts';
import { NARROW, wideColumns } from './columns.tsx';
import { ExportDialog } from './ExportDialog.tsx';
import { FilterBar } from './FilterBar.tsx';
import { filterOf, lineIn, NO_CHOICES, type Choices } from './filters.ts';
import { ReceiptDetail } from './ReceiptDetail.tsx';
import { useReceipts } from './use-receipts.ts';
import { VerificationNotice } from './VerificationNotice.tsx';
import './receipts.css';

const mayHaveRun = (event: WindowEvent): boolean =>
  event.type === 'receipt' && event.receipt.outcome === 'may_have_run';

function NoReceipts({ onClear }: { onClear?: () => void }): ReactNode {
  return onClear ? (
    <EmptyState
      icon="search"
      title="No receipt matches"
      actions={<Button onClick={onClear}>Clear the filters</Button>}
    />
  ) : (
    <EmptyState
      icon="receipts"
      title="No receipts yet"
      actions={<Button onClick={() => navigate({ screen: 'setup' })}>Connect an agent</Button>}
    >
      Every call of a connected agent is recorded here before it runs, whatever the answer.
    </EmptyState>
  );
}

export function ReceiptsScreen({ id: routeId }: ScreenProps): ReactNode {
  const line = lineIn(routeId);
  const id = line ? undefined : routeId;
  const [choices, setChoices] = useState<Choices>({ ...NO_CHOICES, line });
  const [exporting, setExporting] = useState(false);
  const choose = (change: Partial<Choices>): void => setChoices({ ...choices, ...change });
  const filter = filterOf({ ...choices, text: useDebounced(choices.text) });
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const { receipts, error, hasMore, loadMore, behind, searching, showNewest } = useReceipts(filter);
  const verify = useAction(() => invoke('receipts.verify', {}));
  const doubts = useCommand('receipts.inDoubt', {}, { refetchOn: mayHaveRun }).data;
  const open = (receiptId?: string): void => navigate({ screen: 'receipts', id: receiptId });
  const [doubt] = doubts ?? [];

  useShortcuts({ Escape: () => open() });

  return (
    <Page
      title="Receipts"
      description="Every call, and every answer of yours, in a chain that shows tampering."
      fill
      actions={
        <>
          {searching && (
            <span className="loading muted" role="status">
              Searching…
            </span>
          )}
          {behind && (
            <Button icon="refresh" onClick={showNewest}>
              Show newer receipts
            </Button>
          )}
          <Button icon="verified" pending={verify.pending} onClick={() => verify.run()}>
            {verify.pending ? 'Verifying…' : 'Verify'}
          </Button>
          <Button icon="download" onClick={() => setExporting(true)}>
            Export…
          </Button>
        </>
      }
    >
      <ErrorNotice error={error} />
      <ErrorNotice error={verify.error} onDismiss={verify.reset} />
      {verify.result && <VerificationNotice verification={verify.result} onDismiss={verify.reset} />}
      {doubts && doubt && !doubts.some((each) => each.id === id) && (
        <Notice
          tone="warning"
          actions={
            <Button small onClick={() => open(doubt.id)}>
              Review
            </Button>
          }
        >
          {plural(doubts.length, 'call')} may have run. Only you can say.
        </Notice>
      )}
      <FilterBar choices={choices} onChange={choose} />
      <div className="receipts-split">
        {receipts?.length === 0 && (
          <NoReceipts onClear={isFiltered ? () => setChoices(NO_CHOICES) : undefined} />
        )}
        {receipts && receipts.length > 0 && (
          <VirtualTable
            key={JSON.stringify(filter)}
            label="Receipts"
            columns={id ? NARROW : wideColumns(receipts)}
            rows={receipts}
            rowKey={(receipt) => receipt.id}
            selectedKey={id}
            onSelect={(receipt) => open(receipt.id)}
            onNearEnd={hasMore ? loadMore : undefined}
          />
        )}
        {id && (
          <ReceiptDetail
            id={id}
            onClose={() => open()}
            onWorkOrder={(workOrder) => setChoices({ ...NO_CHOICES, workOrder })}
          />
        )}
      </div>
      {exporting && (
        <ExportDialog filter={isFiltered ? filter : undefined} onClose={() => setExporting(false)} />
      )}
    </Page>
  );
}
