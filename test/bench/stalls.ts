// The longest wait of another agent's call, and of Halt, while the tray app does each kind of long work.
import assert from 'node:assert';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { parse, stringify } from 'yaml';
import { VERBS } from '../../engine/call.ts';
import { pythonBin } from '../../scripts/python-env.js';
import { defineTool, SAMPLE_TOOLS } from '../stand-ins/arcade-tools.ts';
import { startArcade } from '../stand-ins/arcade.ts';
import { SHOP_VERBS } from '../support/company.ts';
import type { App } from '../support/desktop.ts';
import { type Figure, median, ratio } from './figures.ts';
import { exportBefore, startAppWith } from './history.ts';
import { makeWorkdir, POLICY, SHELL_CALL } from './workload.ts';

const [STORED, TOOL_COUNT, TOOLS_IN_A_TOOLKIT] = [100_000, 8000, 80];
const PARAMETERS = { id: 'string', query: 'string?', limit: 'integer?', fields: 'array?' };
const TOOL_NAMES = Array.from({ length: TOOL_COUNT }, (_, index) => {
  return `Toolkit${Math.floor(index / TOOLS_IN_A_TOOLKIT)}.${['List', 'Create', 'Send'][index % 3]}Thing${index}`;
});
const TOOLS = [
  ...SAMPLE_TOOLS,
  ...[...Object.keys(SHOP_VERBS), ...TOOL_NAMES].map((name) =>
    defineTool(name, { description: 'Does one thing with the service. '.repeat(6), parameters: PARAMETERS }),
  ),
];

function largePolicy(round: number) {
  const own = parse(POLICY);
  const rules = TOOL_NAMES.map((tool, index) => ({ tool, verb: VERBS[(index + round) % 3] }));
  return stringify({ ...own, rules: [...own.rules, ...rules] });
}

/** Each is done twice, with something new to do in the second `round`. `prepare` is not timed. */
const WORKS = (
  app: App,
  started: number,
): [name: string, prepare: (round: number) => unknown, work: (prepared) => unknown][] => [
  // Words this short are not indexed, so every receipt is read.
  ['a search', () => ({ filter: { text: 'qq' } }), (request) => app.invoke('receipts.list', request)],
  ['an export', () => undefined, async () => assert((await exportBefore(app, started)) >= STORED)],
  [
    'a catalog sync',
    () => undefined,
    async () => assert((await app.invoke('catalog.sync')).tools >= TOOL_COUNT),
  ],
  [
    'a founding',
    (round) => ({ source: 'shirt-shop', setting: round ? 'roles' : 'strict' }),
    (input) => app.invoke('company.found', input),
  ],
  [
    'an 8,000-rule save',
    (round) => ({ text: largePolicy(round) }),
    (input) => app.invoke('policy.save', input),
  ],
];

/** The times of the requests that are sent during `work`, and during what it sets off. */
async function timesDuring(probe: object, work: () => unknown): Promise<number[]> {
  const prober = new Worker(new URL('prober.ts', import.meta.url), { workerData: probe });
  await once(prober, 'message');
  await work();
  await sleep(1000);
  prober.postMessage('stop');
  return (await once(prober, 'message'))[0];
}

export async function measure(
  watch = (_app: App, _name: string, work: () => Promise<number[]>) => work(),
): Promise<Figure[]> {
  const arcade = await startArcade({ tools: TOOLS });
  const app = await startAppWith(STORED, ['other'], {
    ...arcade.env,
    PATH: pythonBin() + delimiter + process.env.PATH,
  });
  try {
    mkdirSync(app.env.HERMES_HOME, { recursive: true });
    writeFileSync(join(app.env.HERMES_HOME, 'config.yaml'), 'security: { allow_lazy_installs: false }\n');
    const started = Date.now() - 1000;
    await app.open('grants');
    const agent = { url: app.url, badge: app.badges.other };
    const call = {
      ...agent,
      path: '/v1/calls',
      body: { ...SHELL_CALL, cwd: makeWorkdir(app.desktop.folder) },
    };
    const halt = { ...agent, path: '/v1/commands/halt', body: {} };
    await timesDuring(call, () => sleep(8000));
    const usual = median(await timesDuring(call, () => sleep(2000)));
    const figures = [];
    for (const [name, prepare, work] of WORKS(app, started)) {
      for (const [round, probe] of [call, halt].entries()) {
        const prepared = await prepare(round);
        const longest = Math.max(...(await watch(app, name, () => timesDuring(probe, () => work(prepared)))));
        figures.push(
          ratio(`${round ? 'Halt' : 'A call'} during ${name}, longest`, longest, usual, 'ms', { atMost: 50 }),
        );
        await app.invoke('resume');
      }
    }
    return figures;
  } finally {
    await Promise.all([app.close(), arcade.close()]);
  }
}
