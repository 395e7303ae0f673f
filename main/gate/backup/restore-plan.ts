// Works out what restoring a backup would change, and puts that into words for the founder.
import type { Database } from 'better-sqlite3';
import { stringify } from 'yaml';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { loadPolicy } from '../../../engine/policy/load.ts';
import { listOf } from '../../../engine/text/list.ts';
import { timeText, type RestoreReview } from '../../protocol/backup.ts';
import { DEFAULT_SETTINGS } from '../../protocol/setup.ts';
import { textDiff } from '../../system/text-diff.ts';
import { lastEvent } from '../receipts/rows.ts';
import { Collection } from '../store/collection.ts';
import { hashDocuments, labelOf } from './backup-file.ts';
import { BADGES, JOBS, SETUP, type StoredJob } from './collections.ts';
import { readDocuments, type StoredDocument } from './documents.ts';
import { actionsAfter, badgeActions, hasUnknownSpan } from './founder-actions.ts';
import { findHoles, isSameChain } from './holes.ts';

export interface RestorePlan {
  /** When the backup was made. */
  at: number;
  /** The present receipts go on from the backup's. Otherwise the backup's chain takes their place. */
  isContinued: boolean;
  /** The present receipts show everything that has happened since the backup. */
  isHistoryWhole: boolean;
  /** The backup's badges of profiles that have none: those that come back, and those that were revoked. */
  returningBadges: StoredDocument[];
  revokedProfiles: string[];
}

interface AcceptedPolicy {
  text: string;
  catalog?: { text: string };
}

export const policyIn = (database: Database): AcceptedPolicy | undefined =>
  new Collection<AcceptedPolicy>(database, 'policy').get('accepted');

/** Two backups have the same fingerprint only if restoring either would do the same. */
export function fingerprintOf(backup: Database): string {
  const contents = [hashDocuments(backup), lastEvent(backup).hash, labelOf(backup).head.seq];
  return sha256(JSON.stringify(contents)).slice(0, 32);
}

export function planRestore(present: Database, backup: Database): RestorePlan {
  const { at, head } = labelOf(backup);
  const last = lastEvent(backup).seq;
  const isContinued = last <= lastEvent(present).seq && isSameChain(present, backup) === true;
  const since = isContinued
    ? actionsAfter(present, head.seq)
    : [...actionsAfter(backup, head.seq), ...actionsAfter(present, 0).filter((action) => action.at >= at)];
  const isHistoryWhole =
    isContinued && !hasUnknownSpan(since) && findHoles(present, { after: head.seq }).length === 0;

  const badged = new Set(readDocuments(present, [BADGES]).map(({ key }) => key));
  const absent = readDocuments(backup, [BADGES]).filter(({ key }) => !badged.has(key));
  const isRevoked = ({ key }: StoredDocument): boolean => badgeActions(since, key).length > 0;
  return {
    at,
    isContinued,
    isHistoryWhole,
    returningBadges: absent.filter((badge) => !isRevoked(badge)),
    revokedProfiles: absent.filter(isRevoked).map(({ key }) => key),
  };
}

/** Each part of the setup as text, by name. What changes with every run of a job is left out. */
function setupTexts(database: Database): Map<string, string> {
  const versions = new Collection<{ text: string }>(database, 'mandate-versions');
  function textOf({ collection, key, value }: StoredDocument): [string, string][] {
    const document: unknown = JSON.parse(value);
    if (collection === 'mandate-versions' || collection === 'settings') return [];
    if (collection === 'policy') {
      const { text, catalog } = document as AcceptedPolicy;
      return [
        ['policy.yaml', text],
        ["the policy's catalog", catalog?.text ?? ''],
      ];
    }
    if (collection === JOBS) {
      const { profile, id, name, mode, workdir, approvals } = document as StoredJob;
      const approved = approvals.at(-1);
      if (!approved && !mode) return [];
      // A version is stored under its job's key and its number, in ten digits.
      const mandate = approved && versions.get(`${key}/${String(approved.version).padStart(10, '0')}`)?.text;
      return [[`job ${name} (${profile}, ${id})`, stringify({ mode, workdir, mandate })]];
    }
    return [[`${collection} ${key}`.trim(), stringify(document, { lineWidth: 0 })]];
  }
  const chosen = Object.fromEntries(new Collection(database, 'settings').entries());
  return new Map([
    ...readDocuments(database, Object.keys(SETUP)).flatMap(textOf),
    ['preferences', stringify({ ...DEFAULT_SETTINGS, ...chosen })],
  ]);
}

/** The text holds nothing that an agent's next call would change, so that its card does not go stale. */
export function reviewRestore(name: string, present: Database, backup: Database): RestoreReview {
  const policy = policyIn(backup);
  const loaded =
    policy && loadPolicy(policy.text, { readCatalog: () => policy.catalog?.text ?? '', accepted: true });
  if (loaded && !loaded.ok)
    throw new Refusal(
      'invalid_backup',
      `The policy in ${name} does not load: ${loaded.problems[0]?.message}`,
    );
  const fingerprint = fingerprintOf(backup);
  const { at, isContinued, isHistoryWhole, returningBadges, revokedProfiles } = planRestore(present, backup);
  const [before, after] = [setupTexts(present), setupTexts(backup)];
  const changed = [...new Set(['policy.yaml', ...before.keys(), ...after.keys()])].filter(
    (part) => (before.get(part) ?? '') !== (after.get(part) ?? ''),
  );
  const returning = listOf(returningBadges.map(({ key }) => key));
  const lines = [
    `From ${name} (contents ${fingerprint.slice(0, 12)}).`,
    changed.length > 0
      ? 'The policy, mandates, tools and preferences go back to what they were then.'
      : 'Its policy, mandates, tools and preferences are the same as those in force.',
    isContinued
      ? 'Every receipt stays, and any lost ones that the backup holds come back.'
      : "The backup's receipts come back, and the present ones are added after them.",
    'Any halt or pause, spent money and the present badges stay as they are. Standing grants end, and calls that wait for a card are denied.',
    returning && `These profiles get their badge back: ${returning}.`,
    revokedProfiles.length > 0 && `These badges were revoked since, and stay so: ${listOf(revokedProfiles)}.`,
    'The store that is replaced is kept, and can be restored in its turn.',
  ];
  const warnings = [
    changed.length > 0 && 'Going back may let agents do more than they can now. Read the changes.',
    !policy && policyIn(present) && 'The backup has no policy, so no call would need a card.',
    !isContinued && 'These receipts do not go on from that backup. Make sure that it is yours.',
    !isHistoryWhole &&
      `Nothing shows all that was spent, halted or revoked after it was made, so agents will be halted until you resume them.${returning && ' Revoke any of its badges that should not work.'}`,
  ];
  const isText = (line: unknown): line is string => typeof line === 'string' && line !== '';
  const diff = changed.map((part) => textDiff(part, before.get(part) ?? '', after.get(part) ?? '')).join('');
  const title = `Restore the backup of ${timeText(at)}`;
  const text = { title, lines: lines.filter(isText), warnings: warnings.filter(isText) };
  return { ...text, diff: diff || undefined, name, at, fingerprint };
}
