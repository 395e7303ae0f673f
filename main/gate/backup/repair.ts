// Builds a sound store from a damaged one and the daily copies, and tells the founder what could not be saved.
import Database from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Clock } from '../../system/clock.ts';
import { readHead } from '../receipts/head.ts';
import { CHECKPOINT, START, type Link } from '../receipts/link.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { Store } from '../store/store.ts';
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { PRIVATE } from '../../system/files.ts';
import { LOSS_TITLE, storeNotice } from '../notices.ts';
import { filesIn } from '../../system/paths.ts';
import { isDiskFull } from '../store/reserve.ts';
import { findAlteration, lastEvent, readBackup, writeUnsynced } from './backup-file.ts';
import { lossOf } from './collections.ts';
import { dailyCopies, type CopyFile } from './copy-files.ts';
import { leaveFollowUp } from './follow-up.ts';
import { fillHoles, findHoles, gapOf, isSameChain, markOutcomesUnknown, type Hole } from './holes.ts';
import { describeLoss, listLoss, nameDocuments, timeText, type Loss } from './loss-report.ts';
import { lostJobNames, recoverDocuments } from './lost-documents.ts';
import { commitDraft, keepingPlace, openDoubts, openReceipts, withDraft, type Draft } from './replacing.ts';
import { salvage, type Salvage, type Trace } from './salvage.ts';

/** No day is longer than this, in any time zone. */
const LONGEST_DAY = 26 * 3_600_000;
const LOSS_FILE = 'lost.txt';

interface Occasion {
  home: string;
  clock: Clock;
  cause: string;
  keptIn: string;
}

interface Recovery {
  loss: Loss;
  /** Every hole of the chain, those of earlier repairs too. */
  holes: Hole[];
  regained: { copy?: CopyFile; events: number };
}

type OpenCopy = CopyFile & { database: Database.Database };

/** The newest daily copy that is sound and of this chain. The caller closes it. */
async function openBestCopy(
  home: string,
  store: Database.Database,
  head?: Link,
): Promise<OpenCopy | undefined> {
  for (const copy of dailyCopies(home)) {
    let database: Database.Database | undefined;
    try {
      const last = readBackup(copy.path, lastEvent);
      database = new Database(copy.path, { readonly: true });
      // With no event in common, only the head file can speak against a copy.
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
 * The holes that this damage made. An event that no index knows was missing before it, and a repair must not
 * explain that away, unless the checkpoint that accounted for the event is itself among the losses.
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

/** What the loss may have held that keeps agents back. */
function safeguardsAtRisk(database: Database.Database, loss: Loss, now: number): string[] {
  const { holes, traces, documents, isEndUnknown } = loss;
  const lastLoss = lastLossOf(loss, now);
  const lastAmended = database
    .prepare<[number], number | null>('SELECT max(at) FROM events WHERE amends = ?')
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

function settleCalls(store: Store, receipts: Receipts, loss: Loss, clock: Clock): void {
  const queue = store.collection('queue');
  for (const [id] of queue.entries()) if (!receipts.get(id)) queue.delete(id);
  if (loss.holes.length > 0 || loss.isEndUnknown)
    markOutcomesUnknown(receipts, openDoubts(store, receipts, clock), lastLossOf(loss, clock.now()));
}

function tellFounder(
  store: Store,
  { clock, cause, keptIn }: Occasion,
  loss: Loss,
  regained: Recovery['regained'],
): void {
  const lost = describeLoss(loss);
  const atRisk = safeguardsAtRisk(store.database, loss, clock.now());
  const halt =
    atRisk.length > 0
      ? `The store was damaged, and what was lost may have held ${listOf(atRisk)}.`
      : undefined;
  const { copy, events } = regained;
  const fromCopy = [
    ...(events > 0 ? [plural(events, 'event')] : []),
    ...nameDocuments(loss.documents.fromCopy),
  ];
  const lostDocuments = loss.documents.lost.length > 0 || loss.documents.isUncertain;
  const lines = [
    ...(lost.length > 0 ? lost : ['Nothing was lost.']),
    halt &&
      `All agents were halted, because what was lost may have held ${listOf(atRisk)}. Resume when you have checked.`,
    copy && fromCopy.length > 0 && `Taken from the copy of ${timeText(copy.at)}: ${listOf(fromCopy)}.`,
    copy &&
      lostDocuments &&
      `To go back to your setup of ${timeText(copy.at)}, restore that copy in Setup, or run: countersign restore "${copy.path}"`,
    `The store was repaired because ${cause}. What was left of it is kept, untouched, in ${keptIn}${lost.length > 0 ? `, where ${LOSS_FILE} lists each loss` : ''}.`,
  ].filter((line) => typeof line === 'string');
  const title = lost.length > 0 ? LOSS_TITLE : 'The store was damaged, and is repaired';
  storeNotice(store, clock.now(), { title, lines, route: { screen: 'setup', id: 'backups' } });
  leaveFollowUp(store, { halt });
}

/** Fills the new store with what the damaged one still holds, and then with what a daily copy can add. */
async function recoverRows({ home, clock }: Occasion, store: Store, witnessed?: Link): Promise<Recovery> {
  const { database } = store;
  const { documents, events } = salvage(filesIn(home).store, database);
  const isEndUnknown = events?.isTraced === false && !witnessed;
  const newestTraced = events?.traces.keys().reduce((newest, seq) => Math.max(newest, seq), 0) ?? 0;
  const end = Math.max(witnessed?.seq ?? 0, newestTraced, lastEvent(database).seq);
  let holes = findHoles(database, { end });

  const hasLostEvents = isEndUnknown || holesOfDamage(holes, events).holes.length > 0;
  const hasLostDocuments = documents.lost.length > 0 || documents.isUncertain;
  const copy = hasLostEvents || hasLostDocuments ? await openBestCopy(home, database, witnessed) : undefined;
  try {
    const wanted = isEndUnknown ? [...holes, { first: end + 1, last: Infinity }] : holes;
    const filled = copy ? fillHoles(database, wanted, copy.path) : 0;
    if (filled > 0) holes = findHoles(database, { end });

    const wholeAfter = isEndUnknown ? Infinity : (holes.at(-1)?.last ?? 0);
    const evidence = { home, now: clock.now(), copy: copy?.database, wholeAfter };
    const documentLoss = recoverDocuments(store, documents, evidence);
    const jobNames = lostJobNames(store, documentLoss.lost, copy?.database);
    const loss = { ...holesOfDamage(holes, events), isEndUnknown, documents: documentLoss, jobNames };
    return { loss, holes, regained: { copy, events: filled } };
  } finally {
    copy?.database.close();
  }
}

/** Where the chain goes on, if the damage took its end. No event's number is used twice where that can be helped. */
function headAfter({ holes, isEndUnknown }: Loss, last: Link, witnessed?: Link): Link | undefined {
  const lostEnd = holes.findLast((hole) => hole.last > last.seq)?.last;
  if (lostEnd === undefined) return isEndUnknown ? last : undefined;
  return lostEnd === witnessed?.seq ? witnessed : { ...START, seq: lostEnd };
}

async function rebuild(occasion: Occasion, draft: Draft): Promise<void> {
  const { home, clock } = occasion;
  writeFileSync(draft.store, '', { mode: PRIVATE });
  const store = new Store(draft.store);
  let receipts: Receipts | undefined;
  try {
    writeUnsynced(store.database);
    const witnessed = readHead(filesIn(home).head);
    const { loss, holes, regained } = await recoverRows(occasion, store, witnessed);
    // The keychain may vouch for an event whose number is about to be used again. A new id has it start afresh.
    if (loss.isEndUnknown) store.collection('chain').delete('id');

    const head = headAfter(loss, lastEvent(store.database), witnessed);
    const gaps = holes
      .filter((hole) => hole.recordedAs ?? loss.holes.includes(hole))
      .map((hole) => gapOf(store.database, hole, head));
    const lost = describeLoss(loss);
    const note = lost.length > 0 ? `The store was damaged. ${lost.join(' ')}` : undefined;
    receipts = openReceipts(home, draft, store, clock, head);
    if (note ?? gaps.length > 0) receipts.chain.checkpoint('repair', gaps, note);
    settleCalls(store, receipts, loss, clock);
    receipts.record('repair', {
      reason: note ?? 'The store was damaged. Nothing was lost.',
      input: { later_events_unknown: loss.isEndUnknown },
    });
    tellFounder(store, occasion, loss, regained);
    if (note)
      writeFileSync(join(draft.folder, LOSS_FILE), `${listLoss(loss).join('\n')}\n`, { mode: PRIVATE });
  } finally {
    (receipts?.chain ?? store).close();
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
