import Database from 'better-sqlite3';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../engine/errors.ts';
import { readHead } from '../../engine/receipts/head.ts';
import { filesIn } from './places.ts';

export interface Damage {
  cause: string;
  keptIn: string;
}

const hasCode = (error: unknown, code: RegExp): boolean =>
  error instanceof Database.SqliteError && code.test(error.code);

function findDamage(store: string, head: string, isThorough: boolean): string | undefined {
  const hadReceipts = readHead(head) !== undefined;
  if (!existsSync(store)) return hadReceipts ? 'its file is gone' : undefined;
  // Read-only, so that closing it folds nothing into a damaged file.
  const database = new Database(store, { readonly: true });
  try {
    const verdict = isThorough ? (database.pragma('quick_check(1)', { simple: true }) as string) : 'ok';
    if (verdict !== 'ok') return verdict.split('\n').at(-1);
    return database.pragma('user_version', { simple: true }) === 0 && hadReceipts
      ? 'its file is empty'
      : undefined;
  } catch (error) {
    if (hasCode(error, /CORRUPT|NOTADB/)) return messageOf(error);
    throw error;
  } finally {
    database.close();
  }
}

/** Moves a damaged store into a folder of its own, untouched. The caller holds the lock. */
export function setAsideIfDamaged(home: string): Damage | undefined {
  const { store, head } = filesIn(home);
  const cause = findDamage(store, head, true);
  if (cause === undefined) return undefined;
  const keptIn = join(dirname(store), `damaged-${new Date().toISOString().replaceAll(':', '-')}`);
  mkdirSync(keptIn);
  for (const file of [store, `${store}-wal`, `${store}-shm`, head].filter(existsSync))
    renameSync(file, join(keptIn, basename(file)));
  return { cause, keptIn };
}

/** For a command that runs with no app: a quick look, and nothing is moved. */
export function refuseIfDamaged(home: string): void {
  const { store, head } = filesIn(home);
  const cause = findDamage(store, head, false);
  if (cause === undefined) return;
  throw new Refusal(
    'store_damaged',
    `The store ${store} is damaged: ${cause}. Restore a copy, or start Countersign, which keeps it aside and begins anew.`,
  );
}
