import { useState, type ReactNode } from 'react';
import { MOST_ERASED_AT_ONCE, type Erasure, type Receipt } from '../../main/protocol/receipt.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import { ERASURE_TERMS, remainsText } from '../../main/protocol/wording/erasure.ts';
import { Button, Dialog, ErrorNotice, invoke, Notice, Row, useAction } from '../ui/index.ts';

const paragraphs = (lines: string[]): ReactNode => lines.map((line) => <p key={line}>{visible(line)}</p>);

function EraseDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [erasure, setErasure] = useState<Erasure>();
  const erase = useAction(async (ids: string[]) => setErasure(await invoke('receipts.erase', { ids })));
  const button = (label: string, ids: string[]): ReactNode => (
    <Button variant="danger" pending={erase.pending} onClick={() => erase.run(ids)}>
      {erase.pending ? 'Erasing…' : label}
    </Button>
  );

  if (!erasure) {
    return (
      <Dialog title="Erase this receipt's input?" onClose={onClose} actions={button('Erase it', [id])}>
        {paragraphs(ERASURE_TERMS)}
        <ErrorNotice error={erase.error} />
      </Dialog>
    );
  }
  const others = erasure.receipts.slice(0, MOST_ERASED_AT_ONCE);
  return (
    <Dialog key={erasure.erased.join()} title="Erased" onClose={onClose}>
      <Notice tone="good">
        The input of {plural(erasure.erased.length, 'receipt')} is gone, and the chain records that you erased
        it.
      </Notice>
      {paragraphs(remainsText(erasure))}
      {others.length > 0 && (
        <Row>{button(`Erase ${plural(others.length, 'other receipt')} too`, others)}</Row>
      )}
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
      {hasText && !isErasure && (
        <Button small onClick={() => setOpen(true)}>
          Erase the input…
        </Button>
      )}
      {isOpen && <EraseDialog id={receipt.id} onClose={() => setOpen(false)} />}
    </>
  );
}
