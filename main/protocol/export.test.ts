import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../test/support/clock.ts';
import { startService } from '../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../test/support/shop.ts';
import { saveExport } from '../clients/transfers.ts';
import { exportLines } from './export.ts';
import type { Receipt } from './receipt.ts';

const RECEIPT = { v: 1, id: 'a', ts: '2026-03-10T08:00:00Z', tool: 'Shop.Pay', decision: 'allowed' } as const;

test.each(['=1+1', 'a;=1+1', 'a; +1', 'a;"-1', 'a;;@x', 'a\t=1', 'a\n=1'])(
  '%j gives no formula, whether the CSV is split on commas, semicolons or tabs',
  async (text) => {
    async function* receipts(): AsyncGenerator<Receipt> {
      yield { ...RECEIPT, work_order: text, reason: text, input: { text } };
    }
    const csv = (await Array.fromAsync(exportLines('csv', receipts(), 'UTC'))).join('\n');
    expect(csv.split(/[,;\t\n]/).filter((cell) => /^[\s"]*[=+\-@]/.test(cell))).toEqual([]);
  },
);

describe('export', () => {
  async function exported(request: { format: 'csv' | 'jsonl'; from?: string; to?: string }) {
    const clock = fakeClock('2026-03-10T22:30:00Z');
    const app = await startService({
      policy: { ...SHOP, timezone: 'Europe/Berlin' },
      profiles: SHOP_PROFILES,
      clock,
    });
    const agent = app.agent('auto');
    for (const amount of [0.1, 0.2, 61, 5]) {
      const { call_id } = await agent.call('Shop.Pay', { amount }, { work_order: '=HYPERLINK("x")' });
      await agent.claim(call_id, 'Shop.Pay', { amount });
      clock.jump(amount === 61 ? 3_600_000 : 0);
    }
    const path = join(app.env.HOME, 'out');
    await saveExport(app.invoke, request, path);
    return readFileSync(path, 'utf8').trimEnd().split('\n');
  }

  test('CSV has local dates, exact totals of what was spent, and no formula', async () => {
    const lines = await exported({ format: 'csv' });
    expect(lines[1]).toMatch(
      /^2026-03-10,23:30:00,\w{12},auto,auto,Shop.Pay,ship,allowed,,,0.1,0.1,USD,"'=HYPERLINK\(""x""\)",/,
    );
    expect(lines.slice(5).map((line) => line.replace(/,+/g, ' ').trim())).toEqual([
      '2026-03-10 day_total auto 0.3 USD',
      '2026-03-11 day_total auto 5 USD',
      'total 5.3 USD',
    ]);
  });

  test("JSON Lines hold Arcade for Hermes's fields alone, for the dates asked", async () => {
    const lines = await exported({ format: 'jsonl', from: '2026-03-11', to: '2026-03-11' });
    expect(lines.map((line) => Object.keys(JSON.parse(line)).join(' '))).toEqual([
      'v id ts profile role principal hermes_tool tool toolkit verb rule reason action_key amount input work_order decision',
    ]);
    await expect(exported({ format: 'csv', from: '03/10/2026' })).rejects.toThrow(
      '"03/10/2026" is not a date like',
    );
  });
});
