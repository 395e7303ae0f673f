// A restore takes the founder's setup from the backup, and never winds back the record of what has happened.
import Sqlite, { type Database } from 'better-sqlite3';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { plural } from '../../../engine/text/visible.ts';
import { timeText, type Restored } from '../../protocol/backup.ts';
import type { Clock } from '../../system/clock.ts';
import { filesIn } from '../../system/paths.ts';
import { Checkpoints } from '../receipts/checkpoints.ts';
import { eraseReceipts } from '../receipts/erased-events.ts';
import { seqOf } from '../receipts/id.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { EVENTS_OF_RECEIPT, hashesIn, lastEvent, receiptFrom } from '../receipts/rows.ts';
import { isCorruption, Store } from '../store/store.ts';
import { copyStore, damagedBackup, findAlteration, readBackup, writeUnsynced } from './backup-file.ts';
import { markOutcomesUnknown, openRecords, type CallRecords } from './call-records.ts';
import { BACKUP_RECORDS, BADGES, SETUP, SINGLE_USE } from './collections.ts';
import { addDocuments, readDocuments, type StoredDocument } from './documents.ts';
import { leaveFollowUp } from './follow-up.ts';
import { fillHoles, findHoles, gapOf } from './holes.ts';
import { commitDraft, keepingPlace, withDraft, type StoreDraft } from './replacing.ts';
import { fingerprintOf, planRestore, policyIn, type RestorePlan } from './restore-plan.ts';

/** Closes the store, runs `work`, and opens whatever store is then in its place. */
export type Reopen = <T>(work: () => Promise<T>) => Promise<T>;

export interface RestoreParts {
  home: string;
  clock: Clock;
  receipts: Receipts;
  stops: { requireSaved(): void };
  reopen: Reopen;
}

/** `fingerprint` is that of the backup that the founder reviewed. */
type ReviewedBackup = Record<'path' | 'name' | 'fingerprint', string>;

/** These name receipts by their place in one chain, or the chain itself. `doubts` holds the unconfirmed runs. */
const BOUND_TO_CHAIN = ['queue', 'doubts', 'dismissed-cards', 'chain'];

/** These quote calls, whose inputs may have been erased since. */
const QUOTING_INPUTS = ['mandate-drift', 'mandate-observations', 'mandate-runs'];

const stagedIn = ({ folder }: StoreDraft): string => join(folder, 'backup.db');

/** Takes a private copy first, so that what is checked is what is restored. */
async function stage({ path, name, fingerprint }: ReviewedBackup, staged: string): Promise<void> {
  let copy: Database | undefined;
  try {
    copy = await copyStore(path, staged);
    const alteration = await findAlteration(copy);
    if (alteration) throw damagedBackup(name, alteration);
    if (fingerprintOf(copy) !== fingerprint)
      throw new Refusal('stale', `${name} has changed since it was reviewed, so nothing was done.`);
  } catch (error) {
    throw isCorruption(error) ? damagedBackup(name, messageOf(error)) : error;
  } finally {
    copy?.close();
  }
  // Opening it as a store brings an older format up to date.
  new Store(staged).close();
}

function mergeDocuments(presentStore: Database, backupStore: Database, plan: RestorePlan): StoredDocument[] {
  const { isContinued, isHistoryWhole, returningBadges } = plan;
  const [present, backup] = [readDocuments(presentStore), readDocuments(backupStore)];
  const outside = (documents: StoredDocument[], collections: string[]): StoredDocument[] =>
    documents.filter(({ collection }) => !collections.includes(collection));
  const setup = Object.keys(SETUP);
  const ended = ['grants', BACKUP_RECORDS, ...(isContinued ? [] : BOUND_TO_CHAIN)];
  const mayQuoteErased = new Checkpoints(presentStore).erased.length > 0 ? QUOTING_INPUTS : [];
  const notRecords = [...setup, ...SINGLE_USE, BADGES, BACKUP_RECORDS, 'chain', 'notices', ...mayQuoteErased];
  // Where two have the same key, the first is kept.
  return [
    ...backup.filter(({ collection }) => setup.includes(collection)),
    ...outside(present, [...setup, ...ended]),
    ...returningBadges,
    ...(isHistoryWhole ? [] : outside(backup, notRecords)),
  ];
}

/** Adds the present receipts that the backup's chain lacks, each as it stands now and under its own time. */
function carryReceipts(present: Database, store: Store, { receipts, unconfirmedRuns }: CallRecords): void {
  const hashAt = hashesIn(store.database);
  const all = present.prepare<[], { at: number; hash: string; events: string }>(
    `SELECT at, hash, ${EVENTS_OF_RECEIPT} AS events FROM events AS opening WHERE +amends IS NULL ORDER BY seq`,
  );
  for (const { at, hash, events } of all.iterate()) {
    const { v, id, ts, ...fields } = receiptFrom(events);
    const { profile, call_id: callId } = fields;
    const known =
      hashAt(seqOf(id)) === hash
        ? receipts.get(id)
        : profile !== undefined && callId !== undefined && receipts.ofCall(profile, callId);
    // If both chains have the call, and only the present one shows it claimed, the claim is carried so that its money stays spent.
    if (known && (!fields.claimed_at || known.claimed_at)) continue;
    const carried = known
      ? receipts.amend(known, { released: false, ...fields })
      : receipts.adopt(fields, at);
    if (carried.outcome === 'may_have_run') unconfirmedRuns.add(carried);
  }
}

/** The present store may have erased inputs from the part of the chain that the two share. */
function carryErasures(present: Database, { database }: Store, { chain }: Receipts): void {
  const hashAt = hashesIn(database);
  const shared = new Checkpoints(present).erased.filter(({ seq, hash }) => hashAt(seq) === hash);
  if (eraseReceipts(database, chain, [...new Set(shared.map(({ seq }) => seq))]).length > 0)
    database.exec('VACUUM');
}

async function rebuild(parts: RestoreParts, draft: StoreDraft, name: string): Promise<Restored> {
  const { home, clock } = parts;
  const staged = stagedIn(draft);
  const present = new Sqlite(filesIn(home).store, { readonly: true });
  let opened: Store | Receipts['chain'] | undefined;
  try {
    const plan = readBackup(staged, (backup) => planRestore(present, backup));
    const documents = readBackup(staged, (backup) => mergeDocuments(present, backup, plan));
    const { at, isContinued, isHistoryWhole } = plan;
    if (isContinued) (await copyStore(present.name, draft.store)).close();
    else renameSync(staged, draft.store);
    const store = (opened = new Store(draft.store));
    const { database } = store;
    writeUnsynced(database);
    database.exec('DELETE FROM documents');
    addDocuments(database, documents);

    const source = `the backup of ${timeText(at)}`;
    const regainedEvents = isContinued
      ? fillHoles(database, findHoles(database), staged)
      : (database.prepare<[], number>('SELECT count(*) FROM events').pluck().get() ?? 0);
    const records = openRecords(home, draft, store, clock, isContinued ? undefined : lastEvent(database));
    const { receipts } = records;
    opened = receipts.chain;
    receipts.chain.key = parts.receipts.chain.key;
    if (!isContinued) {
      const note = `The receipts up to here are those of ${source}. Any that followed it elsewhere are not here.`;
      receipts.chain.checkpoint({ cause: 'restore', gaps: [], note });
      const restoredUpTo = receipts.chain.head.seq;
      carryErasures(present, store, receipts);
      store.transaction(() => carryReceipts(present, store, records));
      markOutcomesUnknown(records, (seq) => (seq < restoredUpTo ? clock.now() : undefined));
    } else if (regainedEvents > 0) {
      const left = findHoles(database).filter(({ recordedAs }) => recordedAs);
      const gaps = left.map((hole) => gapOf(database, hole));
      const note = `${plural(regainedEvents, 'lost event')} came back from ${source}.`;
      receipts.chain.checkpoint({ cause: 'restore', gaps, note });
    }

    const policy = policyIn(database);
    const changesPolicy = policy?.text !== policyIn(present)?.text;
    const grants = readDocuments(present, ['grants']).map(({ key }) => key);
    const reason = `From ${source}, ${name}.`;
    receipts.record('restore', { reason, input: { later_events_unknown: !isContinued } });
    if (grants.length > 0)
      receipts.record('revoke_grant', { reason: 'A backup was restored.', input: { grants } });
    if (policy && (changesPolicy || !isContinued))
      receipts.record('policy', {
        reason: `Restored from ${source}.`,
        input: { sha256: sha256(policy.text) },
      });
    const halt = isHistoryWhole
      ? undefined
      : `The backup of ${timeText(at)} was restored, and nothing shows all that was spent, halted or revoked after it.`;
    leaveFollowUp(store, { halt, rewritesPolicyFile: changesPolicy });
    const keptIn = keepingPlace(home, 'replaced', clock.now());
    return { at, keptIn, regainedEvents, halted: halt !== undefined };
  } finally {
    opened?.close();
    present.close();
    for (const suffix of ['', '-wal', '-shm']) rmSync(staged + suffix, { force: true });
  }
}

/** Only ever call this on the founder's word. */
export function restoreBackup(parts: RestoreParts, backup: ReviewedBackup): Promise<Restored> {
  return withDraft(parts.home, async (draft) => {
    await stage(backup, stagedIn(draft));
    parts.stops.requireSaved();
    return parts.reopen(async () => {
      const restored = await rebuild(parts, draft, backup.name);
      commitDraft(parts.home, draft, restored.keptIn);
      return restored;
    });
  });
}
