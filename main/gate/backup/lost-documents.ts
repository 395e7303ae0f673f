// Brings back the documents that a damaged store has lost, where its receipts prove that they had not changed.
import type { Database } from 'better-sqlite3';
import { parse } from 'yaml';
import { SECOND } from '../../../engine/durations.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { Stop } from '../../protocol/halt.ts';
import type { BadgeRecord } from '../../protocol/setup.ts';
import { readTextFile } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { labelOf } from './backup-file.ts';
import { BACKUP_RECORDS, BADGES, JOBS, SETUP, SINGLE_USE, STOPS, type StoredJob } from './collections.ts';
import {
  addDocuments,
  clearCollections,
  readDocuments,
  type StoredDocument,
  type DocumentKey,
} from './documents.ts';
import { actionsAfter, badgeActions, hasUnknownSpan, type FounderAction } from './founder-actions.ts';
import type { Salvage } from './salvage.ts';

export type DocumentLoss = Salvage['documents'] & { fromCopy: DocumentKey[] };

interface Evidence {
  home: string;
  now: number;
  /** The newest sound copy of this chain. */
  copy?: Database;
  /** Every event after this one is in the store. */
  wholeAfter: number;
}

const idOf = ({ collection, key }: DocumentKey): string => `${collection}\n${key}`;

/** Without the index of keys, the salvage may have read deleted documents from pages that were out of use. */
function dropStale(store: Store, actions: FounderAction[]): void {
  clearCollections(store.database, SINGLE_USE);
  const badges = store.collection<BadgeRecord>(BADGES);
  for (const [profile, { issuedAt }] of badges.entries()) {
    const last = badgeActions(actions, profile).findLast(({ name }) => name !== 'place_profile');
    // A badge's own receipt is written just after the badge, so only a later one is of another issue.
    if (last && (last.name === 'revoke_badge' || last.at > issuedAt + SECOND)) badges.delete(profile);
  }
  const devices = store.collection('devices');
  const revoked = actions.filter(({ name }) => name === 'revoke_device').map(({ input }) => input?.device);
  // A revocation whose input was erased may have been that of any device.
  for (const [id] of devices.entries()) if (revoked.some((each) => (each ?? id) === id)) devices.delete(id);
}

function isUnchanged({ collection, key }: DocumentKey, since: FounderAction[]): boolean {
  if (collection === BADGES) return badgeActions(since, key).length === 0;
  if (collection === STOPS)
    return !since.some(({ name }) => /^(?:halt|pause|resume|rename_role)$/.test(name));
  return (
    collection in SETUP && !since.some(({ name }) => name === 'restore' || SETUP[collection]?.test(name))
  );
}

function provenByCopy(actions: FounderAction[], { copy, wholeAfter }: Evidence): StoredDocument[] {
  if (!copy) return [];
  const { seq } = labelOf(copy).head;
  const since = actions.filter((action) => action.seq > seq);
  if (wholeAfter > seq || hasUnknownSpan(since)) return [];
  return readDocuments(copy).filter((document) => isUnchanged(document, since));
}

/** policy.yaml is the accepted policy if the newest receipt of a policy names its hash. */
function recoverPolicy(store: Store, actions: FounderAction[], { home, wholeAfter }: Evidence): void {
  const accepted = actions.findLast(({ name }) => name === 'policy');
  if (!accepted || wholeAfter > accepted.seq) return;
  try {
    const text = readTextFile(filesIn(home).policy);
    // No receipt vouches for a catalog file.
    const hasCatalogFile = (): boolean => typeof (parse(text) as { catalog?: unknown }).catalog === 'string';
    if (sha256(text) === accepted.input?.sha256 && !hasCatalogFile())
      store.collection('policy').set('accepted', { text });
  } catch {
    // The policy is then reported as lost.
  }
}

export function recoverDocuments(
  store: Store,
  salvaged: Salvage['documents'],
  evidence: Evidence,
): DocumentLoss {
  const { isUncertain } = salvaged;
  if (salvaged.lost.length === 0 && !isUncertain) return { lost: [], fromCopy: [], isUncertain };
  const { database } = store;
  const isMissing = ({ collection, key }: DocumentKey): boolean =>
    store.collection(collection).get(key) === undefined;
  const actions = actionsAfter(database, 0);
  if (isUncertain) dropStale(store, actions);

  const named = new Set(salvaged.lost.map(idOf));
  const fromCopy = provenByCopy(actions, evidence).filter(
    (document) => (isUncertain || named.has(idOf(document))) && isMissing(document),
  );
  addDocuments(database, fromCopy);
  const policy = { collection: 'policy', key: 'accepted' };
  if (isMissing(policy)) recoverPolicy(store, actions, evidence);

  const lost = salvaged.lost.filter(isMissing).filter(({ collection }) => collection !== BACKUP_RECORDS);
  if (isUncertain) {
    // Without the index, the receipts still tell which policy and badges there were.
    const issues = actions.filter(({ name }) => name === 'issue_badge');
    const issued = [...new Set(issues.map(({ input }) => input?.profile))]
      .filter((profile) => typeof profile === 'string')
      .filter((profile) => badgeActions(actions, profile).at(-1)?.name !== 'revoke_badge')
      .map((key) => ({ collection: BADGES, key }));
    const known = [...(actions.some(({ name }) => name === 'policy') ? [policy] : []), ...issued];
    lost.push(...known.filter((document) => !named.has(idOf(document)) && isMissing(document)));
  }
  for (const { key } of lost.filter(({ collection }) => collection === STOPS)) {
    const reason = 'Its reason was lost when the store was damaged.';
    store.collection<Stop>(STOPS).set(key, { reason, by: 'Countersign', at: evidence.now });
  }
  // No receipt records this setting, and a shorter one than the founder's would delete receipts.
  if (isUncertain || named.has(idOf({ collection: 'settings', key: 'retention_days' }))) {
    store.collection('settings').set('retention_days', 0);
    lost.push({ collection: 'settings', key: 'retention_days' });
  }
  return { lost, fromCopy, isUncertain };
}

/** Takes the lost jobs' names from the copy. Failing that, gives every job that receipts name and the store lacks. */
export function lostJobNames(store: Store, lost: DocumentKey[], copy?: Database): string[] {
  const keys = lost.filter(({ collection }) => collection === JOBS).map(({ key }) => key);
  const copied = copy && new Collection<StoredJob>(copy, JOBS);
  const names = keys.flatMap((key) => copied?.get(key)?.name ?? []);
  if (names.length === keys.length) return names;
  const stored = store.collection<StoredJob>(JOBS).values();
  const called = store.database.prepare<[], string | null>(
    `SELECT DISTINCT body ->> '$.job.name' FROM events WHERE body LIKE '%"job":{%' AND json_valid(body)`,
  );
  const isLost = (name: string | null): name is string =>
    name !== null && stored.every((job) => job.name !== name);
  return [...new Set([...names, ...called.pluck().all().filter(isLost)])];
}
