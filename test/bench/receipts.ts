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
    const [times] = await inTurns(3, [() => millisecondsOf(page)]);
    figures.push({ what, value: median(times!), unit: ' ms' });
  }
  return figures;
}

async function timeCallsBesideSearch(app: App): Promise<Figure> {
  let isSearching = true;
  const search = app.invoke('receipts.list', PAGES.at(-1)![1]).finally(() => (isSearching = false));
  const call = async () => assert.equal((await app.agent('default').call('todo')).state, 'allowed');
  const times = [];
  while (isSearching) times.push(await millisecondsOf(call));
  await search;
  return { what: 'A call during that search, p95', value: percentile(times, 0.95), unit: ' ms' };
}

export async function measure(): Promise<Figure[]> {
  const apps: App[] = [];
  try {
    for (const count of [0, STORED]) apps.push(await startAppWith(count, ['default']));
    const [empty, full] = apps as [App, App];
    const starts = await inTurns(
      3,
      apps.map((app) => () => millisecondsOf(app.restart)),
    );
    const hooks = await timeInHermes(makeWorkdir(empty.desktop.folder), {
      empty: { app: empty, session: 'a-chat' },
      full: { app: full, session: 'a-chat' },
    });
    return [
      ratio('The hook, p50', median(hooks.full), median(hooks.empty), 'ms', { atMost: 1.2 }),
      ratio('The hook, p95', percentile(hooks.full, 0.95), percentile(hooks.empty, 0.95), 'ms', {
        atMost: 1.2,
      }),
      ratio('Restarting the app', median(starts[1]!), median(starts[0]!), 'ms'),
      ...(await timePages(full)),
      await timeCallsBesideSearch(full),
    ];
  } finally {
    await Promise.all(apps.map((app) => app.close()));
  }
}
