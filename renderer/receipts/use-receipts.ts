import { useInfiniteQuery, type InfiniteData } from '@tanstack/react-query';
import type { Receipt, ReceiptPage } from '../../main/protocol/receipt.ts';
import { matchesFilter, type ReceiptFilter } from '../../main/protocol/receipt-filter.ts';
import { invoke, queryClient, useCommand, useEvents, type QueryResult } from '../ui/index.ts';

const PAGE_SIZE = 100;

interface Receipts {
  receipts?: Receipt[];
  error?: string;
  hasMore: boolean;
  loadMore: () => void;
  /** Receipts have been written since the list was held still. */
  behind: boolean;
  /** The receipts in view are still those of the last filter. */
  searching: boolean;
  showNewest: () => void;
}

const isListed = ({ id }: Receipt, receipts: Receipt[] = []): boolean =>
  receipts.some((each) => each.id === id);

/** The first page is live. Once the founder reads further back, the list is held still, so that no row moves. */
export function useReceipts(filter: ReceiptFilter): Receipts {
  const input = { filter, limit: PAGE_SIZE };
  const live: QueryResult<ReceiptPage> = useCommand('receipts.list', input, {
    keepPrevious: true,
    // A search can read every receipt, so unrelated calls must not repeat it.
    refetchOn: (event) =>
      event.type === 'receipt' &&
      (matchesFilter(event.receipt, filter) || isListed(event.receipt, live.data?.receipts)),
  });
  const queryKey = ['receipts.list', input, 'held'];
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => invoke('receipts.list', { ...input, before: pageParam }),
    initialPageParam: undefined as ReceiptPage['next'],
    getNextPageParam: ({ next }) => next,
    enabled: false,
  });
  const held = data?.pages.flatMap(({ receipts }) => receipts);
  const showNewest = (): void => void queryClient.resetQueries({ queryKey });

  async function loadMore(): Promise<void> {
    // The held list begins with a first page of its own, because the live one may still be the last filter's.
    if (!held) await fetchNextPage();
    await fetchNextPage({ cancelRefetch: false });
  }

  function amend(receipt: Receipt): void {
    const amended = (page: ReceiptPage): ReceiptPage => ({
      ...page,
      receipts: page.receipts.map((each) => (each.id === receipt.id ? receipt : each)),
    });
    queryClient.setQueryData<InfiniteData<ReceiptPage>>(
      queryKey,
      (all) => all && { ...all, pages: all.pages.map(amended) },
    );
    // A page that is on its way would be joined to the pages as they were, so it is asked for again.
    if (isFetchingNextPage) void fetchNextPage();
  }

  useEvents((event) => {
    if (event.type === 'missed') showNewest();
    if (event.type !== 'receipt') return;
    // An erased input must not stay on the screen in a list that is held still.
    if (event.receipt.tool === 'countersign.erase') showNewest();
    else if (isListed(event.receipt, held)) amend(event.receipt);
  });

  return {
    receipts: held ?? live.data?.receipts,
    error: live.error ?? error?.message,
    hasMore: held ? hasNextPage : live.data?.next !== undefined,
    loadMore,
    behind: held !== undefined && held[0]?.id !== live.data?.receipts[0]?.id,
    searching: live.isPrevious,
    showNewest,
  };
}
