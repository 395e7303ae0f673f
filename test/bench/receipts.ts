// A store of 1,000,000 receipts against an empty one.
import assert from 'node:assert';
import type { App } from '../support/desktop.ts';
import { type Figure, inTurns, median, millisecondsOf, percentile, ratio } from './figures.ts';
import { startAppWith, YEAR } from './history.ts';
import { timeInHermes } from './in-hermes.ts';
import { makeWorkdir } from './workload.ts';

const STORED = 1_000_000;

/** What Receipts asks for, and how many rows each must give. */
const PAGES: [what: string, request: object, rows: number][] = [
  ['The newest page', {}, 100],
  ['A page from the middle', { before: STORED }, 100],
  ['One work order', { filter: { work_order: 'order-77' } }, 50],
  ['Ships', { filter: { verb: 'ship' } }, 100],
  ['Up to half a year ago', { filter: { until: Date.now() - YEAR / 2 } }, 100],
  ['A search for a common word', { filter: { text: 'triage' } }, 100],
  ['A search that finds nothing', { filter: { text: 'nowhere' } }, 0],
];

async function timePages(app: App): Promise<Figure[]> {
  const figures = [];
  for (const [what, request, rows] of PAGES) {
    const page = async () => assert.equal((await app.invoke('receipts.list', request)).receipts.length, rows);
    const [times] = await inTurns(9, [() => millisecondsOf(page)]);
    figures.push({ what, value: median(times!), unit: ' ms' });
  }
  const [newest, nothing] = [figures[0]!.value, figures.at(-1)!.value];
  return [...figures, ratio('  against the newest page', nothing, newest, 'ms', { atMost: 5 })];
}

export async function measure(): Promise<Figure[]> {
  const apps: App[] = [];
  try {
    for (const count of [0, STORED]) apps.push(await startAppWith(count, ['default']));
    const [empty, full] = apps as [App, App];
    const starts = await inTurns(
      5,
      apps.map((app) => () => millisecondsOf(app.restart)),
    );
    const hooks = await timeInHermes(makeWorkdir(empty.desktop.folder), {
      empty: { app: empty, session: 'a-chat' },
      full: { app: full, session: 'a-chat' },
    });
    return [
      ratio('A call, p50', median(hooks.full), median(hooks.empty), 'ms', { atMost: 1.2 }),
      ratio('A call, p95', percentile(hooks.full, 0.95), percentile(hooks.empty, 0.95), 'ms', {
        atMost: 1.2,
      }),
      ratio('Restarting the app', median(starts[1]!), median(starts[0]!), 'ms', { atMost: 1.3 }),
      ...(await timePages(full)),
    ];
  } finally {
    await Promise.all(apps.map((app) => app.close()));
  }
}
