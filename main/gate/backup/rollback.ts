// A store that is older than it should be: someone copied a backup over it, or a program brought an old file back.
import { readHead } from '../receipts/head.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Core } from '../core.ts';
import { raiseNotice } from '../notices.ts';
import { filesIn } from '../../system/paths.ts';
import { LABELS, lastEvent } from './backup-file.ts';
import { markOutcomesUnknown } from './holes.ts';
import { timeText } from './loss-report.ts';

export const ROLLBACK_RISK =
  'It knows of no later spend, halt, pause or revocation, so a badge that you revoked may work again. All agents were halted. Check the badges and the policy before you resume.';

/**
 * Call it before anything is added to the chain. A power cut takes only events that were not synced, so it is never
 * mistaken for this. The missing events are not put on a checkpoint, since nothing shows who removed them.
 */
export function haltIfRolledBack(core: Core): void {
  const { home, store, halt, receipts, doubts, queue, clock } = core;
  const head = readHead(filesIn(home).head);
  const last = lastEvent(store.database);
  if (!head || head.synced <= last.seq) return;
  // A halt would record the queued calls as not run, and nothing shows that.
  for (const id of queue.receiptIds) queue.remove(id);
  if (!halt.current)
    halt.stop('The store is older than it should be. Read the notice before you resume.', 'Countersign');
  raiseNotice(core, {
    title: 'The store is older than it should be',
    lines: [
      `It lacks the last ${plural(head.seq - last.seq, 'event')} of the receipts, those after ${timeText(last.at)}. An older file may have been copied over it.`,
      ROLLBACK_RISK,
      'Restoring a newer backup, in Setup or with `countersign restore`, brings back the events that it holds.',
    ],
    route: { screen: 'setup', id: 'backups' },
  });
  store.collection(LABELS).delete('label');
  markOutcomesUnknown(receipts, doubts, () => clock.now());
  receipts.record('chain', { reason: `The store lacked events ${last.seq + 1} to ${head.seq}.` });
}
