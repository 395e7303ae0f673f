import Database from 'better-sqlite3';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { migrate, MIGRATIONS } from './migrations.ts';

function open(file: string) {
  const database = new Database(file);
  onTestFinished(() => void database.close());
  return { database, format: () => database.pragma('user_version', { simple: true }) };
}

test('a migration is preceded by a backup, and a failed one changes nothing', () => {
  const file = join(scratch(), 'store.db');
  const { database, format } = open(file);
  migrate(database);
  database.exec(`INSERT INTO documents VALUES ('a', 'b', '1')`);
  const count = (each: Database.Database) => each.prepare('SELECT count(*) FROM documents').pluck().get();

  expect(() => migrate(database, [...MIGRATIONS, 'DELETE FROM documents; NOT SQL'])).toThrow(/syntax/);
  expect([format(), count(database)]).toEqual([MIGRATIONS.length, 1]);
  migrate(database, [...MIGRATIONS, 'DELETE FROM documents']);
  const backup = open(`${file}.format-${MIGRATIONS.length}.bak`);
  expect([count(database), backup.format(), count(backup.database)]).toEqual([0, MIGRATIONS.length, 1]);
  expect(() => migrate(database)).toThrow(/newer Countersign/);
});
