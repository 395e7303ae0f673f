// Builds a sound store from a damaged one and the daily copies, and tells the founder what could not be saved.
import Sqlite, { type Database } from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { BACKUPS_SCREEN, timeText, type CopyFile } from '../../protocol/backup.ts';
import { LONGEST_DAY } from '../../protocol/day.ts';
import type { Clock } from '../../system/clock.ts';
import { PRIVATE } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import { storeNotice } from '../notices.ts';
import { CHECKPOINT, START, type Link } from '../receipts/chain-format.ts';
import { readHead } from '../receipts/head-file.ts';
import { lastEvent } from '../receipts/rows.ts';
import { isDiskFull } from '../store/reserve.ts';
import { Store } from '../store/store.ts';
import { findAlteration, readBackup, writeUnsynced } from './backup-file.ts';
import { markOutcomesUnknown, openRecords, type CallRecords } from './call-records.ts';
import { lossOf } from './collections.ts';
import { dailyCopies } from './copy-files.ts';
import { leaveFollowUp } from './follow-up.ts';
import { fillHoles, findHoles, gapOf, isSameChain, type Hole } from './holes.ts';
import { describeLoss, listLoss, nameDocuments, type Loss } from './loss-report.ts';
import { lostJobNames, recoverDocuments } from './lost-documents.ts';
import { commitDraft, keepingPlace, withDraft, type StoreDraft } from './replacing.ts';
import { salvage, type Salvage, type Trace } from './salvage.ts';

const LOSS_FILE = 'lost.txt';

interface Repair {
  home: string;
  clock: Clock;
  cause: string;
  /** The folder that the damaged store is moved to. */
  keptIn: string;
}

interface Recovery {
  loss: Loss;
  /** Every hole of the chain, those of earlier repairs too. */
  holes: Hole[];
  /** The daily copy that was used, and how many events it gave. */
  copy?: CopyFile;
  regained: number;
}

type OpenCopy = CopyFile & { database: Database };

/** The newest daily copy that is sound and of this chain. The caller closes it. */
async function openBestCopy(home: string, store: Database, head?: Link): Promise<OpenCopy | undefined> {
  for (const copy of dailyCopies(home)) {
    let database: Database | undefined;
    try {
      const last = readBackup(copy.path, lastEvent);
      database = new Sqlite(copy.path, { readonly: true });
      // With no event in common, only the head file can show that the copy is of another chain.
      const fitsHead = !head || last.seq < head.seq || last.hash === head.hash;
      if ((isSameChain(store, database) ?? fitsHead) && !(await findAlteration(database)))
        return { ...copy, database };
    } catch (error) {
      console.error(`The repair cannot use ${copy.path}: ${messageOf(error)}`);
    }
    database?.close();
  }
  return undefined;
}

/**
 * The holes that this damage made. An event that no index knows was removed earlier, and must go on failing
 * verification, unless the checkpoint that accounted for it is itself among the losses.
 */
function holesOfDamage(holes: Hole[], events: Salvage['events']): Pick<Loss, 'holes' | 'traces'> {
  const fresh = events ? holes.filter(({ recordedAs }) => !recordedAs) : [];
  if (!events?.isTraced) return { holes: fresh };
  const holds = ({ first, last }: Hole, seq: number): boolean => first <= seq && seq <= last;
  const traces = new Map(
    [...events.traces].filter(([seq]) => fresh.some((hole) => holds(hole, seq))).sort(([a], [b]) => a - b),
  );
  const lostCheckpoint = traces.values().some(({ amends }) => amends === CHECKPOINT);
  return {
    holes: fresh.filter((hole) => lostCheckpoint || traces.keys().some((seq) => holds(hole, seq))),
    traces,
  };
}

/** When the lost events of a receipt were written at the latest, if it may have had any. */
function lastLossOf({ holes, traces, isEndUnknown }: Loss, now: number): (seq: number) => number | undefined {
  const timeOf = (seq: number): number => holes.find(({ last }) => seq <= last)?.until ?? now;
  const newest = holes.at(-1)?.last ?? 0;
  if (isEndUnknown) return () => now;
  if (!traces) return (seq) => (seq < newest ? timeOf(newest) : undefined);
  const times = new Map([...traces].map(([seq, { amends }]) => [amends, timeOf(seq)]));
  return (seq) => times.get(seq);
}

/** Names what may have been lost that holds agents back. If there is any, they are halted. */
function restrictionsAtRisk(database: Database, loss: Loss, now: number): string[] {
  const { holes, traces, documents, isEndUnknown } = loss;
  const lastLoss = lastLossOf(loss, now);
  const lastAmended = database
    .prepare<[number], number>('SELECT max(at) FROM events WHERE amends = ?')
    .pluck();
  const isRecent = (at: number): boolean => at > now - LONGEST_DAY;
  const isRecentlyKept = ([seq, { keptAt }]: [number, Trace]): boolean =>
    keptAt !== undefined && isRecent(Math.max(keptAt, lastAmended.get(seq) ?? 0, lastLoss(seq) ?? 0));
  const mayHoldSpend =
    isEndUnknown ||
    (traces ? [...traces].some(isRecentlyKept) : holes.some(({ until }) => isRecent(until ?? now)));
  const unsafe = documents.lost.map(({ collection }) => lossOf(collection)).filter(({ isSafe }) => !isSafe);
  return [
    ...(mayHoldSpend ? ["today's spend"] : []),
    ...(documents.isUncertain ? ['a halt', 'a revocation'] : []),
    ...new Set(unsafe.map(({ name }) => name)),
  ];
}

function tellFounder(
  store: Store,
  { clock, cause, keptIn }: Repair,
  { loss, copy, regained }: Recovery,
): void {
  const lost = describeLoss(loss);
  const isLoss = lost.length > 0;
  const atRisk = restrictionsAtRisk(store.database, loss, clock.now());
  const why = atRisk.length > 0 ? `what was lost may have held ${listOf(atRisk)}` : undefined;
  const fromCopy = nameDocuments(loss.documents.fromCopy);
  if (regained > 0) fromCopy.unshift(plural(regained, 'event'));
  const lostDocuments = loss.documents.lost.length > 0 || loss.documents.isUncertain;
  const lines = [
    ...(isLoss ? lost : ['Nothing was lost.']),
    why && `All agents were halted, because ${why}. Resume when you have checked.`,
    copy && fromCopy.length > 0 && `Taken from the copy of ${timeText(copy.at)}: ${listOf(fromCopy)}.`,
    copy &&
      lostDocuments &&
      `To go back to your setup of ${timeText(copy.at)}, restore that copy in Setup, or run: countersign restore "${copy.path}"`,
    `The store was repaired because ${cause}. What was left of it is kept, untouched, in ${keptIn}${isLoss ? `, where ${LOSS_FILE} lists each loss` : ''}.`,
  ].filter((line) => typeof line === 'string');
  const title = `The store was damaged, and ${isLoss ? 'part of it is lost' : 'is repaired'}`;
  storeNotice(store, clock.now(), { title, lines, isLoss, route: BACKUPS_SCREEN });
  leaveFollowUp(store, { halt: why && `The store was damaged, and ${why}.` });
}

/** Fills the new store with what the damaged one still holds, and then with what a daily copy can add. */
async function recoverRows({ home, clock }: Repair, store: Store, recordedHead?: Link): Promise<Recovery> {
  const { database } = store;
  const { documents, events } = salvage(filesIn(home).store, database);
  const isEndUnknown = events?.isTraced === false && !recordedHead;
  const newestTraced = events?.traces.keys().reduce((newest, seq) => Math.max(newest, seq), 0) ?? 0;
  const end = Math.max(recordedHead?.seq ?? 0, newestTraced, lastEvent(database).seq);
  let holes = findHoles(database, { end });

  const hasLostEvents = isEndUnknown || holesOfDamage(holes, events).holes.length > 0;
  const hasLostDocuments = documents.lost.length > 0 || documents.isUncertain;
  const copy =
    hasLostEvents || hasLostDocuments ? await openBestCopy(home, database, recordedHead) : undefined;
  try {
    const wanted = isEndUnknown ? [...holes, { first: end + 1, last: Infinity }] : holes;
    const regained = copy ? fillHoles(database, wanted, copy.path) : 0;
    if (regained > 0) holes = findHoles(database, { end });

    const wholeAfter = isEndUnknown ? Infinity : (holes.at(-1)?.last ?? 0);
    const evidence = { home, now: clock.now(), copy: copy?.database, wholeAfter };
    const documentLoss = recoverDocuments(store, documents, evidence);
    const jobNames = lostJobNames(store, documentLoss.lost, copy?.database);
    const loss = { ...holesOfDamage(holes, events), isEndUnknown, documents: documentLoss, jobNames };
    return { loss, holes, copy, regained };
  } finally {
    copy?.database.close();
  }
}

/** Where the chain goes on, if the damage took its end. No event's number is used twice where that can be helped. */
function headAfter({ holes, isEndUnknown }: Loss, last: Link, recordedHead?: Link): Link | undefined {
  const lostEnd = holes.findLast((hole) => hole.last > last.seq)?.last;
  if (lostEnd === undefined) return isEndUnknown ? last : undefined;
  return lostEnd === recordedHead?.seq ? recordedHead : { ...START, seq: lostEnd };
}

async function rebuild(repair: Repair, draft: StoreDraft): Promise<void> {
  const { home, clock } = repair;
  writeFileSync(draft.store, '', { mode: PRIVATE });
  const store = new Store(draft.store);
  let records: CallRecords | undefined;
  try {
    writeUnsynced(store.database);
    const recordedHead = readHead(filesIn(home).head);
    const recovery = await recoverRows(repair, store, recordedHead);
    const { loss, holes } = recovery;
    // The keychain's anchor may name an event number that is about to be used again. A new id gets a new anchor.
    if (loss.isEndUnknown) store.collection('chain').delete('id');

    const head = headAfter(loss, lastEvent(store.database), recordedHead);
    const gaps = holes
      .filter((hole) => hole.recordedAs ?? loss.holes.includes(hole))
      .map((hole) => gapOf(store.database, hole, head));
    const lost = describeLoss(loss);
    const note = lost.length > 0 ? `The store was damaged. ${lost.join(' ')}` : undefined;
    const { receipts } = (records = openRecords(home, draft, store, clock, head));
    if (note ?? gaps.length > 0) receipts.chain.checkpoint({ cause: 'repair', gaps, note });
    const queue = store.collection('queue');
    for (const [id] of queue.entries()) if (!receipts.get(id)) queue.delete(id);
    if (loss.holes.length > 0 || loss.isEndUnknown)
      markOutcomesUnknown(records, lastLossOf(loss, clock.now()));
    receipts.record('repair', {
      reason: note ?? 'The store was damaged. Nothing was lost.',
      input: { later_events_unknown: loss.isEndUnknown },
    });
    tellFounder(store, repair, recovery);
    if (note)
      writeFileSync(join(draft.folder, LOSS_FILE), `${listLoss(loss).join('\n')}\n`, { mode: PRIVATE });
  } finally {
    (records?.receipts.chain ?? store).close();
  }
}

/** The caller holds the lock, and has the store closed. If this fails, the damaged store is still where it was. */
export async function repairStore(home: string, clock: Clock, cause: string): Promise<void> {
  const keptIn = keepingPlace(home, 'damaged', clock.now());
  await withDraft(home, async (draft) => {
    try {
      await rebuild({ home, clock, cause, keptIn }, draft);
      commitDraft(home, draft, keptIn);
    } catch (error) {
      const obstacle = isDiskFull(error, home)
        ? `the disk that holds ${home} is full. A repair needs as much room again as the store takes`
        : messageOf(error);
      throw new Refusal(
        'store_damaged',
        `The store is damaged (${cause}), and could not be repaired: ${obstacle}. Nothing of it was removed.`,
      );
    }
  });
}
