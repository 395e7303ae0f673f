import { useState } from 'react';
import type { Receipt, ReceiptFilter, ReceiptPage } from '../../main/protocol/receipt.ts';
import { invoke, useAction, useCommand, useEvents, type Query } from '../ui/index.ts';

const PAGE_SIZE = 100;

interface Receipts {
  receipts?: Receipt[];
  error?: string;
  hasMore: boolean;
  loadMore: () => void;
  /** Receipts have been written since the list stood still. */
  behind: boolean;
  /** The receipts in view are still those of the last filter. */
  searching: boolean;
  showNewest: () => void;
}

const isListed = (receipt: Receipt, page: ReceiptPage | undefined): boolean =>
  page?.receipts.some(({ id }) => id === receipt.id) ?? false;

/** A rough test that never misses a match. A rare search reads every receipt, so other traffic must not repeat it. */
function mayMatch(receipt: Receipt, { kind, ...filter }: ReceiptFilter): boolean {
  const whole = JSON.stringify(receipt).toLowerCase();
  const words = Object.values(filter).flatMap((value) =>
    typeof value === 'string' ? (value.toLowerCase().match(/\w+/g) ?? []) : [],
  );
  // An amount is searched as it is shown, which is not how it is stored.
  if (filter.text && receipt.amount_exact !== undefined) return true;
  return !(kind === 'action' && receipt.call_id) && words.every((word) => whole.includes(word));
}

/** The first page is live. Once the founder reads further back, the list stands still beneath them. */
export function useReceipts(filter: ReceiptFilter): Receipts {
  const key = JSON.stringify(filter);
  const [held, setHeld] = useState<ReceiptPage & { key: string }>();
  const head: Query<ReceiptPage> = useCommand(
    'receipts.list',
    { filter, limit: PAGE_SIZE },
    {
      keepPrevious: true,
      refetchOn: (event) =>
        event.type === 'receipt' && (mayMatch(event.receipt, filter) || isListed(event.receipt, head.data)),
    },
  );
  if (held && held.key !== key) setHeld(undefined);
  const page = held ?? head.data;

  const more = useAction(
    async () => {
      // Asked for afresh, because the page in view may still be that of the last filter.
      const start = held ?? (await invoke('receipts.list', { filter, limit: PAGE_SIZE }));
      if (start.next === undefined) return;
      const older = await invoke('receipts.list', { filter, limit: PAGE_SIZE, before: start.next });
      setHeld((now) => ({
        key,
        receipts: [...(now ?? start).receipts, ...older.receipts],
        next: older.next,
      }));
    },
    { about: key },
  );

  useEvents((event) => {
    // An erased input must not stay on the screen in a list that stands still.
    if (event.type === 'receipt' && event.receipt.tool === 'countersign.erase') setHeld(undefined);
    if (event.type !== 'receipt' || !isListed(event.receipt, held)) return;
    const amend = (receipt: Receipt): Receipt => (receipt.id === event.receipt.id ? event.receipt : receipt);
    setHeld((now) => now && { ...now, receipts: now.receipts.map(amend) });
  });

  return {
    receipts: page?.receipts,
    error: head.error ?? more.error,
    hasMore: page?.next !== undefined,
    loadMore: more.run,
    behind: held !== undefined && held.receipts[0]?.id !== head.data?.receipts[0]?.id,
    searching: head.isPrevious,
    showNewest: () => setHeld(undefined),
  };
}
