// A store that is older than it should be: someone copied a backup over it, or a program brought an old file back.
import { plural } from '../../../engine/text/visible.ts';
import { BACKUPS_SCREEN, timeText } from '../../protocol/backup.ts';
import { filesIn } from '../../system/paths.ts';
import type { Queue } from '../calls/queue.ts';
import type { Halt } from '../halt/halt.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import { readHead } from '../receipts/head-file.ts';
import { lastEvent } from '../receipts/rows.ts';
import { ROLLBACK_RISK } from '../receipts/sealing.ts';
import { markOutcomesUnknown, type CallRecords } from './call-records.ts';
import { BACKUP_RECORDS } from './collections.ts';

interface RollbackParts extends NoticeBoard, CallRecords {
  home: string;
  halt: Halt;
  queue: Queue;
}

/**
 * Call it before anything is added to the chain. A power cut takes only events that were not synced, so it is never
 * mistaken for this. The missing events are not put on a checkpoint, since nothing shows who removed them.
 */
export function haltIfRolledBack(parts: RollbackParts): void {
  const { home, store, halt, receipts, queue, clock } = parts;
  const head = readHead(filesIn(home).head);
  const last = lastEvent(store.database);
  if (!head || head.synced <= last.seq) return;
  // The queue is emptied first, because a halt would record its calls as not run, and they may have run since.
  for (const id of queue.receiptIds) queue.remove(id);
  const title = 'The store is older than it should be';
  if (!halt.current) halt.stop(`${title}. Read the notice before you resume.`, 'Countersign');
  const lines = [
    `It lacks the last ${plural(head.seq - last.seq, 'event')} of the receipts, those after ${timeText(last.at)}. An older file may have been copied over it.`,
    ROLLBACK_RISK,
    'Restoring a newer backup, in Setup or with `countersign restore`, brings back the events that it holds.',
  ];
  raiseNotice(parts, { title, lines, route: BACKUPS_SCREEN });
  store.collection(BACKUP_RECORDS).delete('label');
  markOutcomesUnknown(parts, () => clock.now());
  receipts.record('chain', { reason: `The store lacked events ${last.seq + 1} to ${head.seq}.` });
}
