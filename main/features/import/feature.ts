// Brings over what Arcade for Hermes left in Hermes's profiles. Its files are only read.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { Refusal } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { PolicyStore } from '../../gate/policy/policy-store.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Leftovers, ReceiptImport } from '../../protocol/import.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { readTextFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { readArcadeReceipt } from './receipt-line.ts';

interface ImportParts {
  receipts: Receipts;
  ledger: { note(receipt: Receipt): void };
  policy: Pick<PolicyStore, 'preview' | 'accept'>;
  halt: { stop(reason: string, by: string): void };
  events: Events;
  /** The folder of each Hermes profile on this machine. */
  profileFolders: () => string[];
}

const PLUGIN_DATA = 'plugin-data/arcade-for-hermes';

/** Arcade for Hermes is halted even by a file that it cannot read, so such a file is a halt with no reason. */
function haltReason(path: string): string {
  const reason = orUndefined(() => parseObject(readTextFile(path))?.reason);
  return typeof reason === 'string' ? reason : '';
}

function findLeftovers(folders: string[]): Leftovers {
  function found(path: string): string[] {
    const files = folders.map((folder) => join(folder, path)).filter(existsSync);
    // A company's profiles share these files through links.
    return [...new Set(files.map((file) => realpathSync(file)))];
  }
  return {
    policies: found('arcade/policy.yaml'),
    receipts: found(`${PLUGIN_DATA}/receipts.jsonl`),
    halts: found(`${PLUGIN_DATA}/halt.json`).map((path) => ({ path, reason: haltReason(path) })),
  };
}

/** Safe to repeat. What was spent today counts toward today's limits. */
async function importReceipts({ receipts, ledger, events }: ImportParts, path: string) {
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

export function importFeature(parts: ImportParts) {
  const { policy, halt, profileFolders } = parts;

  function requireLeftover(kind: 'policies' | 'receipts', path: string): string {
    if (findLeftovers(profileFolders())[kind].includes(path)) return path;
    throw new Refusal('unreadable_file', `Cannot read ${path}: Hermes's profiles hold no such file.`);
  }

  const commands = {
    'import.find': () => findLeftovers(profileFolders()),
    'import.receipts': ({ path }) => importReceipts(parts, requireLeftover('receipts', path)),
    async 'import.previewPolicy'({ path }) {
      const text = readTextFile(requireLeftover('policies', path));
      return { text, preview: await policy.preview(text, dirname(path)) };
    },
    'import.policy'({ path, text }) {
      const folder = dirname(requireLeftover('policies', path));
      policy.accept(text, { reason: `Imported from ${path}.`, folder });
    },
    'import.halt': ({ reason }) => halt.stop(reason, 'Arcade for Hermes'),
  } satisfies Handlers;
  return { commands };
}
