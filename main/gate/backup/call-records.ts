// The receipts and unconfirmed runs of a store that was repaired, restored or rolled back.
import { cpSync, existsSync } from 'node:fs';
import { isPermitted } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import { filesIn } from '../../system/paths.ts';
import { UnconfirmedRuns } from '../calls/unconfirmed-runs.ts';
import { Grants } from '../grants/grants.ts';
import type { Link } from '../receipts/chain-format.ts';
import { HeadFile } from '../receipts/head-file.ts';
import { seqOf } from '../receipts/id.ts';
import { Receipts } from '../receipts/receipts.ts';
import type { Store } from '../store/store.ts';
import type { StoreDraft } from './replacing.ts';

export interface CallRecords {
  receipts: Receipts;
  unconfirmedRuns: UnconfirmedRuns;
}

/** The receipts of a draft. Its chain goes on from `head`, or else from the data folder's head file, as any start would. */
export function openRecords(
  home: string,
  draft: StoreDraft,
  store: Store,
  clock: Clock,
  head?: Link,
): CallRecords {
  const present = filesIn(home).head;
  if (head) {
    const file = new HeadFile(draft.head);
    file.write({ ...head, synced: head.seq });
    file.close();
  } else if (existsSync(present)) {
    // The timestamp is kept, because the chain tells a power cut from removed receipts by the head file's age.
    cpSync(present, draft.head, { preserveTimestamps: true });
  }
  const ignore = (): void => undefined;
  const receipts = new Receipts(store, draft.head, clock, ignore);
  return {
    receipts,
    unconfirmedRuns: new UnconfirmedRuns(store, receipts, new Grants(store, receipts, clock, ignore)),
  };
}

/**
 * A permitted call whose later events are gone would pass for one that never ran, and its money would be released.
 * `lostUntil` says when the lost events of a receipt were written at the latest, if it may have had any.
 */
export function markOutcomesUnknown(
  { receipts, unconfirmedRuns }: CallRecords,
  lostUntil: (seq: number) => number | undefined,
): void {
  for (const receipt of receipts.keptSince(0)) {
    const mayBeClaimed = receipt.call_id && isPermitted(receipt) && !receipt.claimed_at && !receipt.released;
    const claimedAt = mayBeClaimed ? lostUntil(seqOf(receipt.id)) : undefined;
    if (claimedAt === undefined || receipt.outcome === 'not_run') continue;
    const unknown = { outcome: 'may_have_run', error: 'The record of what became of this call was lost.' };
    receipts.amend(receipt, { claimed_at: claimedAt, ...(!receipt.outcome && unknown) });
    if (!receipt.outcome) unconfirmedRuns.add(receipt);
  }
}
