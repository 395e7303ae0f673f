import { useState, type ReactNode } from 'react';
import type { ReceiptFilter } from '../../main/protocol/receipt-filter.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  Button,
  desktop,
  Dialog,
  ErrorNotice,
  Notice,
  Row,
  Segmented,
  TextField,
  useAction,
} from '../ui/index.ts';

const FORMATS = {
  csv: 'For a spreadsheet, with totals.',
  jsonl: 'One receipt a line, in the shape that Arcade for Hermes writes.',
};

interface ExportDialogProps {
  /** Absent when the screen shows everything. */
  filter?: ReceiptFilter;
  onClose: () => void;
}

export function ExportDialog({ filter, onClose }: ExportDialogProps): ReactNode {
  const [format, setFormat] = useState<keyof typeof FORMATS>('csv');
  const [from, setFrom] = useState('');
  const [to, setTo] = useState('');
  const isBackwards = from !== '' && to !== '' && to < from;
  const save = useAction(async () => {
    const file = await desktop('exportReceipts', {
      format,
      filter,
      from: from || undefined,
      to: to || undefined,
    });
    return file && `${plural(file.receipts, 'receipt')} written to ${file.path}.`;
  });

  if (save.result) {
    return (
      <Dialog key="done" title="Exported" onClose={onClose}>
        <Notice tone="good">{save.result}</Notice>
      </Dialog>
    );
  }
  return (
    <Dialog
      title="Export receipts"
      onClose={onClose}
      actions={
        <Button variant="primary" disabled={isBackwards} pending={save.pending} onClick={() => save.run()}>
          {save.pending ? 'Exporting…' : 'Choose a file…'}
        </Button>
      }
    >
      <Segmented
        label="Format"
        value={format}
        onChange={setFormat}
        options={{ csv: 'CSV', jsonl: 'JSON Lines' }}
      />
      <p className="muted">
        {FORMATS[format]} It holds {filter ? 'only the calls that match your filters' : 'every call'}, between
        these dates if you give any.
      </p>
      <Row gap={3}>
        <TextField className="grow" type="date" label="First day" value={from} onChange={setFrom} />
        <TextField className="grow" type="date" label="Last day" value={to} onChange={setTo} />
      </Row>
      <ErrorNotice error={isBackwards ? 'The last day is before the first.' : save.error} />
    </Dialog>
  );
}
