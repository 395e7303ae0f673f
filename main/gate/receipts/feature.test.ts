import Database from 'better-sqlite3';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hashOf, START, type EventRow } from './chain-format.ts';
import { fakeClock } from '../../../test/support/clock.ts';
import { startService } from '../../../test/support/service.ts';
import { filesIn } from '../../system/paths.ts';

const POLL = { timeout: 20_000 };

/** Edits a receipt and computes every hash and the head anew, as someone who knows the format would. */
function forge(home: string, stripSeals: boolean) {
  const files = filesIn(home);
  const database = new Database(files.store);
  let { hash } = START;
  const rows = database.prepare<[], EventRow>('SELECT * FROM events ORDER BY seq').all();
  for (const row of rows) {
    row.body = row.body.replace('secret-plan', 'nothing');
    hash = hashOf(hash, row);
    database.prepare('UPDATE events SET body = ?, hash = ? WHERE seq = ?').run(row.body, hash, row.seq);
  }
  if (stripSeals) database.exec('UPDATE events SET seal = NULL');
  database.close();
  writeFileSync(files.head, `${rows.length} ${hash} ${rows.length}\n`);
}

test.each([false, true])(
  'with a keychain, a rewritten chain is found (seals stripped: %s), restart after restart',
  async (stripSeals) => {
    const app = await startService();
    await app.agent().call('terminal', { command: 'cat secret-plan' });
    expect(await app.invoke('receipts.verify', {})).toMatchObject({ ok: true, sealed: 1 });
    await app.restart(() => forge(app.home, stripSeals));
    await app.agent().call('terminal');
    await app.restart();
    expect(await app.invoke('receipts.verify', {})).toMatchObject({
      ok: false,
      problem: expect.stringContaining('rewritten'),
    });
  },
);

test('retention runs by itself, as the setting says', async () => {
  const clock = fakeClock();
  const app = await startService({ clock });
  await app.agent().call('terminal');
  await app.invoke('settings.set', { retention_days: 2 });
  clock.advance(3 * 86_400_000);
  await expect.poll(app.receipts, POLL).toEqual([]);
  await app.restart();
  expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
});
