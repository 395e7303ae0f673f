import { useState, type ReactNode } from 'react';
import type { Receipt } from '../../engine/receipts/receipt.ts';
import { ERASURE_TERMS, MOST_ERASED_AT_ONCE, remainsText } from '../../engine/text/erasure.ts';
import { plural, visible } from '../../engine/text/visible.ts';
import { Button, Dialog, ErrorNotice, invoke, Notice, useAction } from '../ui/index.ts';
import type { CommandOutput } from '../../main/desktop/contract.ts';

const paragraphs = (lines: string[]): ReactNode => lines.map((line) => <p key={line}>{visible(line)}</p>);

function EraseDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [erasure, setErasure] = useState<CommandOutput<'receipts.erase'>>();
  const erase = useAction(async (ids: string[]) => setErasure(await invoke('receipts.erase', { ids })));
  const ids = erasure ? erasure.receipts.slice(0, MOST_ERASED_AT_ONCE) : [id];
  const label = erasure ? `Erase ${plural(ids.length, 'other receipt')} too` : 'Erase it';
  return (
    <Dialog
      key={erasure ? 'done' : 'asking'}
      title={erasure ? 'Erased' : "Erase this receipt's input?"}
      onClose={onClose}
      actions={
        ids.length > 0 && (
          <Button variant="danger" pending={erase.pending} onClick={() => erase.run(ids)}>
            {erase.pending ? 'Erasing…' : label}
          </Button>
        )
      }
    >
      {erasure && (
        <Notice tone="good">
          The input of {plural(erasure.erased.length, 'receipt')} is gone, and the chain records that you
          erased it.
        </Notice>
      )}
      {paragraphs(erasure ? remainsText(erasure) : ERASURE_TERMS)}
      <ErrorNotice error={erase.error} />
    </Dialog>
  );
}

export function EraseButton({ receipt }: { receipt: Receipt }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const hasText = Boolean(receipt.input ?? receipt.error ?? receipt.url) || !receipt.erased;
  const isErasure = receipt.tool === 'countersign.erase' && !receipt.call_id;
  return (
    <>
      {hasText && !isErasure && <Button onClick={() => setOpen(true)}>Erase the input…</Button>}
      {isOpen && <EraseDialog id={receipt.id} onClose={() => setOpen(false)} />}
    </>
  );
}
