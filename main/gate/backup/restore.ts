// A restore takes the founder's setup from the backup, and never winds back the record of what has happened.
import Database from 'better-sqlite3';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Doubts } from '../calls/unconfirmed-runs.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { Checkpoints } from '../receipts/checkpoints.ts';
import { eraseReceipts } from '../receipts/erasure.ts';
import { seqOf } from '../receipts/id.ts';
import { EVENTS_OF_RECEIPT, fold } from '../receipts/query.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { Store } from '../store/store.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Core } from '../core.ts';
import { filesIn } from '../../system/paths.ts';
import { isDiskFull } from '../store/reserve.ts';
import {
  copyStore,
  damagedBackup,
  findAlteration,
  LABELS,
  lastEvent,
  readBackup,
  writeUnsynced,
} from './backup-file.ts';
import { BADGES, SETUP, SINGLE_USE } from './collections.ts';
import { isCorruption } from './damage.ts';
import { addDocuments, readDocuments, type Document } from './documents.ts';
import { leaveFollowUp } from './follow-up.ts';
import { fillHoles, findHoles, gapOf, markOutcomesUnknown } from './holes.ts';
import { timeText } from './loss-report.ts';
import { commitDraft, keepingPlace, openDoubts, openReceipts, withDraft, type Draft } from './replacing.ts';
import { fingerprintOf, planRestore, policyIn, type RestorePlan } from './restore-plan.ts';

/** Closes the store, runs `work`, and opens whatever store is then in its place. */
export type Reopen = <T>(work: () => Promise<T>) => Promise<T>;

export interface Restored {
  /** When the backup was made. */
  at: number;
  /** The folder that holds the store that was replaced. */
  keptIn: string;
  regainedEvents: number;
  halted: boolean;
}

/** These name receipts by their place in one chain, or the chain itself. */
const BOUND_TO_CHAIN = ['queue', 'doubts', 'dismissed-cards', 'chain'];

/** These quote calls, whose inputs may have been erased since. */
const QUOTING_INPUTS = ['mandate-drift', 'mandate-observations', 'mandate-runs'];

/** Takes a private copy first, so that what is checked is what is restored. */
async function stage(path: string, staged: string, fingerprint: string): Promise<void> {
  let copy: Database.Database | undefined;
  try {
    copy = await copyStore(path, staged);
    const alteration = await findAlteration(copy);
    if (alteration) throw damagedBackup(path, alteration);
    if (fingerprintOf(copy) !== fingerprint)
      throw new Refusal('stale', `${path} has changed since it was reviewed, so nothing was done.`);
  } catch (error) {
    throw isCorruption(error) ? damagedBackup(path, messageOf(error)) : error;
  } finally {
    copy?.close();
  }
  // Opening it as a store brings an older format up to date.
  new Store(staged).close();
}

function mergeDocuments(
  present: Document[],
  backup: Document[],
  plan: RestorePlan,
  hasErased: boolean,
): Document[] {
  const { isContinued, isHistoryWhole, returningBadges } = plan;
  const outside =
    (collections: string[]) =>
    ({ collection }: Document): boolean =>
      !collections.includes(collection);
  const setup = Object.keys(SETUP);
  const ended = ['grants', LABELS, ...(isContinued ? [] : BOUND_TO_CHAIN)];
  const notRecords = [
    ...setup,
    ...SINGLE_USE,
    BADGES,
    LABELS,
    'chain',
    'notices',
    ...(hasErased ? QUOTING_INPUTS : []),
  ];
  // Where two have the same key, the first is kept.
  return [
    ...backup.filter(({ collection }) => setup.includes(collection)),
    ...present.filter(outside([...setup, ...ended])),
    ...returningBadges,
    ...(isHistoryWhole ? [] : backup.filter(outside(notRecords))),
  ];
}

/** Adds the present receipts that the backup's chain lacks, each as it stands now and under its own time. */
function carryReceipts(present: Database.Database, store: Store, receipts: Receipts, doubts: Doubts): void {
  const isShared = store.database.prepare('SELECT 1 FROM events WHERE seq = ? AND hash = ?');
  const all = present.prepare<[], { at: number; hash: string; events: string }>(
    `SELECT at, hash, ${EVENTS_OF_RECEIPT} AS events FROM events AS opening WHERE +amends IS NULL ORDER BY seq`,
  );
  for (const { at, hash, events } of all.iterate()) {
    const { v, id, ts, ...fields } = fold(events);
    const { profile, call_id: callId } = fields;
    const known = isShared.get(seqOf(id), hash)
      ? receipts.get(id)
      : profile !== undefined && callId !== undefined && receipts.ofCall(profile, callId);
    // Where the two tell of one call differently, money that either has spent stays spent.
    if (known && (!fields.claimed_at || known.claimed_at)) continue;
    const carried = known
      ? receipts.amend(known, { released: false, ...fields })
      : receipts.adopt(fields, at);
    if (carried.outcome === 'may_have_run') doubts.add(carried);
  }
}

/** The present store may have erased inputs from the part of the chain that the two share. */
function carryErasures(present: Database.Database, { database }: Store, { chain }: Receipts): void {
  const isShared = database.prepare('SELECT 1 FROM events WHERE seq = ? AND hash = ?');
  const seqs = new Checkpoints(present).erased
    .filter(({ seq, hash }) => isShared.get(seq, hash))
    .map(({ seq }) => seq);
  if (eraseReceipts(database, chain, [...new Set(seqs)], () => undefined).length > 0) database.exec('VACUUM');
}

async function rebuild(
  { home, clock, receipts: { chain: oldChain } }: Core,
  draft: Draft,
  staged: string,
  path: string,
): Promise<Omit<Restored, 'keptIn'>> {
  const present = new Database(filesIn(home).store, { readonly: true });
  let opened: Store | Receipts['chain'] | undefined;
  try {
    const { plan, documents } = readBackup(staged, (backup) => {
      const plan = planRestore(present, backup);
      const hasErased = new Checkpoints(present).erased.length > 0;
      return {
        plan,
        documents: mergeDocuments(readDocuments(present), readDocuments(backup), plan, hasErased),
      };
    });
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
    const receipts = openReceipts(home, draft, store, clock, isContinued ? undefined : lastEvent(database));
    opened = receipts.chain;
    receipts.chain.key = oldChain.key;
    if (!isContinued) {
      const note = `The receipts up to here are those of ${source}. Any that followed it elsewhere are not here.`;
      receipts.chain.checkpoint('restore', [], note);
      const restoredUpTo = receipts.chain.head.seq;
      carryErasures(present, store, receipts);
      const doubts = openDoubts(store, receipts, clock);
      store.transaction(() => carryReceipts(present, store, receipts, doubts));
      markOutcomesUnknown(receipts, doubts, (seq) => (seq < restoredUpTo ? clock.now() : undefined));
    } else if (regainedEvents > 0) {
      const left = findHoles(database).filter(({ recordedAs }) => recordedAs);
      const gaps = left.map((hole) => gapOf(database, hole));
      receipts.chain.checkpoint(
        'restore',
        gaps,
        `${plural(regainedEvents, 'lost event')} came back from ${source}.`,
      );
    }

    const policy = policyIn(database);
    const changesPolicy = policy?.text !== policyIn(present)?.text;
    const grants = readDocuments(present, ['grants']).map(({ key }) => key);
    receipts.record('restore', {
      reason: `From ${source}, ${path}.`,
      input: { later_events_unknown: !isContinued },
    });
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
    return { at, regainedEvents, halted: halt !== undefined };
  } finally {
    opened?.close();
    present.close();
    for (const suffix of ['', '-wal', '-shm']) rmSync(staged + suffix, { force: true });
  }
}

/** Only ever call this on the founder's word. `fingerprint` is that of the backup that they reviewed. */
export function restoreBackup(
  core: Core,
  reopen: Reopen,
  path: string,
  fingerprint: string,
): Promise<Restored> {
  const { home, clock } = core;
  return withDraft(home, async (draft) => {
    const staged = join(draft.folder, 'backup.db');
    try {
      await stage(path, staged, fingerprint);
      core.stops.requireSaved();
      return await reopen(async () => {
        const keptIn = keepingPlace(home, 'replaced', clock.now());
        const restored = await rebuild(core, draft, staged, path);
        commitDraft(home, draft, keptIn);
        return { ...restored, keptIn };
      });
    } catch (error) {
      if (!isDiskFull(error, home)) throw error;
      throw new Refusal(
        'disk_full',
        `The disk that holds ${home} has no room for the restore. Nothing was changed.`,
      );
    }
  });
}
