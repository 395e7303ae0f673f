// Works out what restoring a backup would change, and puts that into words for the founder.
import type { Database } from 'better-sqlite3';
import { stringify } from 'yaml';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { loadPolicy } from '../../../engine/policy/load.ts';
import { Collection } from '../store/collection.ts';
import { listOf } from '../../../engine/text/list.ts';
import { numberedKey, type WatchedJob } from '../../features/mandates/jobs.ts';
import type { RequestText } from '../command.ts';
import { DEFAULT_SETTINGS } from '../settings.ts';
import { textDiff } from '../../system/text-diff.ts';
import { hashDocuments, labelOf, lastEvent } from './backup-file.ts';
import { BADGES, JOBS, SETUP } from './collections.ts';
import { readDocuments, type Document } from './documents.ts';
import { actionsAfter, badgeActions, hasUnknownSpan } from './history.ts';
import { findHoles, isSameChain } from './holes.ts';
import { timeText } from './loss-report.ts';

export interface RestorePlan {
  /** When the backup was made. */
  at: number;
  /** The present receipts go on from the backup's. Otherwise the backup's chain takes their place. */
  isContinued: boolean;
  /** The present receipts show everything that has happened since the backup. */
  isHistoryWhole: boolean;
  /** The backup's badges of profiles that have none: those that come back, and those that were revoked. */
  returningBadges: Document[];
  revokedProfiles: string[];
}

interface AcceptedPolicy {
  text: string;
  catalog?: { text: string };
}

export const policyIn = (database: Database): AcceptedPolicy | undefined =>
  new Collection<AcceptedPolicy>(database, 'policy').get('accepted');

/** Differs for two files unless a restore would take the same from both. */
export const fingerprintOf = (backup: Database): string =>
  sha256(JSON.stringify([hashDocuments(backup), lastEvent(backup).hash, labelOf(backup).head.seq])).slice(
    0,
    32,
  );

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
  const isRevoked = ({ key }: Document): boolean => badgeActions(since, key).length > 0;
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
  function textOf({ collection, key, value }: Document): [string, string][] {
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
      const { profile, id, name, mode, workdir, approvals } = document as WatchedJob;
      const pin = approvals.at(-1);
      if (!pin && !mode) return [];
      const mandate = pin && versions.get(numberedKey(key, pin.version))?.text;
      return [[`job ${name} (${profile}, ${id})`, stringify({ mode, workdir, mandate })]];
    }
    return [[`${collection} ${key}`.trim(), stringify(document, { lineWidth: 0 })]];
  }
  const settings = {
    ...DEFAULT_SETTINGS,
    ...Object.fromEntries(new Collection(database, 'settings').entries()),
  };
  return new Map([
    ...readDocuments(database, Object.keys(SETUP)).flatMap(textOf),
    ['preferences', stringify(settings)],
  ]);
}

function requireUsablePolicy(path: string, policy: AcceptedPolicy | undefined): void {
  const loaded =
    policy && loadPolicy(policy.text, { readCatalog: () => policy.catalog?.text ?? '', accepted: true });
  if (loaded && !loaded.ok)
    throw new Refusal(
      'invalid_backup',
      `The policy in ${path} does not load: ${loaded.problems[0]?.message}`,
    );
}

/** It holds nothing that an agent's next call would change, so that its card stays good. */
export function describeRestore(path: string, present: Database, backup: Database): RequestText {
  const policy = policyIn(backup);
  requireUsablePolicy(path, policy);
  const { at, isContinued, isHistoryWhole, returningBadges, revokedProfiles } = planRestore(present, backup);
  const [before, after] = [setupTexts(present), setupTexts(backup)];
  const changed = [...new Set(['policy.yaml', ...before.keys(), ...after.keys()])].filter(
    (name) => (before.get(name) ?? '') !== (after.get(name) ?? ''),
  );
  const returning = listOf(returningBadges.map(({ key }) => key));
  const lines = [
    `From ${path} (contents ${fingerprintOf(backup).slice(0, 12)}).`,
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
  return {
    title: `Restore the backup of ${timeText(at)}`,
    lines: lines.filter(isText),
    warnings: warnings.filter(isText),
    diff:
      changed.map((name) => textDiff(name, before.get(name) ?? '', after.get(name) ?? '')).join('') ||
      undefined,
  };
}
