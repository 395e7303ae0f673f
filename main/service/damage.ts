import Database from 'better-sqlite3';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../engine/errors.ts';
import { readHead } from '../../engine/receipts/head.ts';
import { filesIn } from './places.ts';

export interface Damage {
  cause: string;
  keptIn: string;
}

const hasCode = (error: unknown, code: RegExp): boolean =>
  error instanceof Database.SqliteError && code.test(error.code);

function findDamage(store: string, head: string): string | undefined {
  const hadReceipts = readHead(head) !== undefined;
  if (!existsSync(store)) return hadReceipts ? 'its file is gone' : undefined;
  // Read-only, so that closing it folds nothing into a damaged file.
  const database = new Database(store, { readonly: true });
  try {
    const verdict = database.pragma('quick_check(1)', { simple: true }) as string;
    if (verdict !== 'ok') return verdict.split('\n').at(-1);
    return hadReceipts && database.pragma('user_version', { simple: true }) === 0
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
  const cause = findDamage(store, head);
  if (cause === undefined) return undefined;
  const keptIn = join(dirname(store), `damaged-${new Date().toISOString().replaceAll(':', '-')}`);
  mkdirSync(keptIn);
  for (const file of [store, `${store}-wal`, `${store}-shm`, head].filter(existsSync))
    renameSync(file, join(keptIn, basename(file)));
  return { cause, keptIn };
}
