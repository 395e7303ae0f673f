// A data folder that has been in use for a year.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { initialise } from '../../main/local-gate.ts';
import { openService } from '../support/open-service.ts';
import { startApp, type App } from '../support/desktop.ts';
import { CALLS, POLICY } from './workload.ts';

export const YEAR = 365 * 86_400_000;
const CALLS_A_SESSION = 50;
const SHIP_EVERY = 200;
const BATCH = 10_000;

/** Copies of the receipts that the gate writes for `CALLS`, each with its result, and some of them ships. */
async function addReceipts(env, count: number, profiles: string[]) {
  const service = await openService({ env, founderAt: 'nowhere' });
  const { gate, receipts, store } = service.core;
  const models = CALLS.map((call) => {
    gate.submit({ profile: profiles[0]!, remote: false }, { call_id: call.tool, ...call });
    const { v, id, ts, ...fields } = receipts.ofCall(profiles[0]!, call.tool)!;
    return fields;
  });
  const start = Date.now() - YEAR;
  let session = '';
  function add(index: number) {
    const number = Math.floor(index / CALLS_A_SESSION);
    if (index % CALLS_A_SESSION === 0) session = randomUUID();
    const at = start + Math.floor((index / count) * YEAR);
    const fields = {
      ...models[index % models.length]!,
      profile: profiles[number % profiles.length],
      call_id: `${session}-${index}`,
      session_id: session,
      work_order: `order-${number}`,
    };
    if (index % SHIP_EVERY === 0) Object.assign(fields, { verb: 'ship', claimed_at: at, outcome: 'ok' });
    const receipt = receipts.adopt(fields, at);
    if (!receipt.outcome) receipts.amend(receipt, { outcome: 'ok' });
  }
  for (let first = 0; first < count; first += BATCH) {
    store.transaction(() => {
      for (let index = first; index < Math.min(first + BATCH, count); index++) add(index);
    });
  }
  // A gate that has run for a year has done this as it went.
  await receipts.index.catchUp();
  await service.close();
}

/** The tray app, with `count` receipts stored. */
export async function startAppWith(count: number, profiles: string[], more = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'cs-bench-'));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    const env = { HOME: folder, COUNTERSIGN_HOME: join(folder, 'data') };
    const badges = await initialise(env, { policy: POLICY, profiles });
    if (count > 0) await addReceipts(env, count, profiles);
    const app = await startApp({ env: { ...more, COUNTERSIGN_HOME: env.COUNTERSIGN_HOME } });
    const { close } = app;
    Object.assign(app.badges, badges);
    return Object.assign(app, { close: () => close().finally(remove) });
  } catch (error) {
    remove();
    throw error;
  }
}

/** Exports the earlier receipts as CSV, as the window does, and gives their number. */
export async function exportBefore(app: App, until: number): Promise<number> {
  await app.electron.evaluate(
    ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath })),
    join(app.desktop.folder, 'export.csv'),
  );
  const page = await app.mainWindow();
  const request = { format: 'csv', filter: { until } };
  return (await page.evaluate((given) => window.countersign.desktop('exportReceipts', given), request))
    .receipts;
}
