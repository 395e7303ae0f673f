// A whole allowed hook, with the tray app running, against an empty round trip.
import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, startApp } from '../support/desktop.ts';
import { BASELINES, startBareServer } from './bare-server.ts';
import { type Figure, median, percentile, ratio } from './figures.ts';
import { timeInHermes } from './in-hermes.ts';
import { CALLS, makeWorkdir, POLICY } from './workload.ts';

const JOB = { id: 'a1b2c3d4e5f6', name: 'nightly' };

// The budget is counted and stored as usual, but has room for every write of the benchmark.
const mandateFor = (workdir: string) => ({
  mandate: 1,
  job: JOB.name,
  workdir,
  tools: CALLS.map(({ tool }) => tool),
  paths: { read: ['issues/**'], write: ['reports/triage.md'], create: ['reports/*.md'] },
  commands: ['git log --oneline -n'],
  hosts: ['GET status.example.com/feed.xml'],
  limits: { max_writes_per_run: 10_000 },
});

/** Gives the session id of a cron run that is held to the mandate. */
async function enforceMandate(app: App, workdir: string) {
  const cron = join(app.env.HERMES_HOME, 'cron');
  mkdirSync(cron, { recursive: true });
  writeFileSync(join(cron, 'jobs.json'), JSON.stringify({ jobs: [{ ...JOB, prompt: 'Triage.', workdir }] }));
  await app.invoke('mandate.import', { file: 'nightly.yaml', text: JSON.stringify(mandateFor(workdir)) });
  await app.invoke('mandate.approve', { job: JOB.name });
  await (await app.mainWindow()).close();
  const stray = await app.call('default', 'read_file', { path: 'a.md' }, { origin: 'cron', job: JOB });
  assert.equal(stray.code, 'off_mandate');
  return `cron_${JOB.id}_20260101_030000`;
}

function figuresOf(name: string, times: number[], empty: number[]): Figure[] {
  const byTool = CALLS.map(({ tool }, place) => {
    const own = times.filter((_, index) => index % CALLS.length === place);
    return ratio(`  p50 of ${tool}`, median(own), median(empty), 'ms');
  });
  return [
    ratio(`${name}, p50`, median(times), median(empty), 'ms', { atMost: 2 }),
    ratio(`${name}, p95`, percentile(times, 0.95), percentile(empty, 0.95), 'ms', { atMost: 3 }),
    ...byTool,
  ];
}

export async function measure(): Promise<Figure[]> {
  const app = await startApp({ policy: POLICY, profiles: ['default'] });
  const servers = await Promise.all(BASELINES.map((kind) => startBareServer(app.desktop, kind)));
  try {
    const [node, electron, committing] = servers;
    const workdir = makeWorkdir(app.desktop.folder);
    const times = await timeInHermes(workdir, {
      node,
      role: { app, session: 'a-chat' },
      plugin: { app, session: 'unsent', alone: true },
      electron,
      committing,
      mandate: { app, session: await enforceMandate(app, workdir) },
    });
    const { receipts } = await app.invoke('receipts.list', { limit: 1 });
    assert.equal(receipts[0].job.id, JOB.id);
    const empty = median(times.node);
    return [
      ...figuresOf('Role policy', times.role, times.node),
      ...figuresOf('Role policy and an enforced mandate', times.mandate, times.node),
      ratio("The plugin's Python alone, p50", median(times.plugin), empty, 'ms'),
      ratio('An empty trip to a blank Electron app, p50', median(times.electron), empty, 'ms'),
      ratio('  that commits one row before it answers', median(times.committing), empty, 'ms'),
    ];
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    await app.close();
  }
}
