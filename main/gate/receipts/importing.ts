// Brings over what Arcade for Hermes left in Hermes's profiles. Its files are only read.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { parseObject } from '../../../engine/json.ts';
import { readArcadeReceipt } from './import.ts';
import { plural } from '../../../engine/text/visible.ts';
import { hermesRoot, listProfiles } from '../../hosts/hermes/home.ts';
import type { Core } from '../core.ts';
import { readTextFile } from '../../system/files.ts';

export interface Leftovers {
  policies: string[];
  receipts: string[];
  halts: { path: string; reason: string }[];
}

export interface ReceiptImport {
  imported: number;
  /** Imported before. */
  known: number;
  unreadableLines: number[];
  /** Lines that were imported without a field that could not be read, such as an amount of `n/a`. */
  incomplete?: { line: number; fields: string[] }[];
}

const PLUGIN_DATA = 'plugin-data/arcade-for-hermes';

/** There, a halt file that cannot be read halts too. */
function haltReason(path: string): string {
  try {
    const reason = parseObject(readTextFile(path))?.reason;
    return typeof reason === 'string' ? reason : '';
  } catch {
    return '';
  }
}

export function findLeftovers({ env }: Core): Leftovers {
  const homes = listProfiles(hermesRoot(env)).map(({ home }) => home);
  // A company's profiles share these files through links.
  const found = (path: string): string[] => [
    ...new Set(
      homes
        .map((home) => join(home, path))
        .filter(existsSync)
        .map((file) => realpathSync(file)),
    ),
  ];
  return {
    policies: found('arcade/policy.yaml'),
    receipts: found(`${PLUGIN_DATA}/receipts.jsonl`),
    halts: found(`${PLUGIN_DATA}/halt.json`).map((path) => ({ path, reason: haltReason(path) })),
  };
}

/** Safe to repeat. What was spent today counts toward today's limits. */
export async function importReceipts(
  { receipts, ledger, events }: Core,
  path: string,
): Promise<ReceiptImport> {
  const result: ReceiptImport = { imported: 0, known: 0, unreadableLines: [] };
  for (const [index, line] of readTextFile(path).split('\n').entries()) {
    if (index % 100 === 99) await yieldToCalls();
    if (!line.trim()) continue;
    const found = readArcadeReceipt(line);
    if (!found) result.unreadableLines.push(index + 1);
    else if (receipts.ofCall(found.fields.profile, found.fields.call_id)) result.known++;
    else {
      ledger.note(receipts.adopt(found.fields, found.at));
      result.imported++;
      if (found.unread.length > 0) (result.incomplete ??= []).push({ line: index + 1, fields: found.unread });
    }
  }
  receipts.record('import', { reason: `${plural(result.imported, 'receipt')} from ${path}.` });
  events.changed('receipts', 'status', 'policy');
  return result;
}
