// An allowed call of Hermes's, with the tray app running, against a bare server that commits one row.
import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, startApp } from '../support/desktop.ts';
import { startBareServer } from './bare-server.ts';
import { type Figure, median, percentile, ratio } from './figures.ts';
import { timeInHermes } from './in-hermes.ts';
import { CALLS, makeWorkdir, POLICY, SHELL_CALL } from './workload.ts';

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

function figuresOf(name: string, times: number[], bare: number, atMost: number): Figure[] {
  const timesOf = (call: object) => times.filter((_, index) => CALLS[index % CALLS.length] === call);
  return [
    ratio(`A shell call, ${name}`, median(timesOf(SHELL_CALL)), bare, 'ms', { atMost }),
    ratio('  its p95', percentile(timesOf(SHELL_CALL), 0.95), bare, 'ms'),
    ...CALLS.filter((call) => call !== SHELL_CALL).map((call) =>
      ratio(`  ${call.tool}`, median(timesOf(call)), bare, 'ms'),
    ),
  ];
}

export async function measure(): Promise<Figure[]> {
  const app = await startApp({ policy: POLICY, profiles: ['default'] });
  const committing = await startBareServer(app.desktop);
  try {
    const workdir = makeWorkdir(app.desktop.folder);
    const times = await timeInHermes(workdir, {
      role: { app, session: 'a-chat' },
      plugin: { app, session: 'unsent', alone: true },
      committing,
      mandate: { app, session: await enforceMandate(app, workdir) },
    });
    const { receipts } = await app.invoke('receipts.list', { limit: 1 });
    assert.equal(receipts[0].job.id, JOB.id);
    const bare = median(times.committing);
    return [
      ...figuresOf('with safeguards on', times.role, bare, 2),
      ...figuresOf('under an enforced mandate too', times.mandate, bare, 2.3),
      ratio("The plugin's Python alone", median(times.plugin), bare, 'ms'),
    ];
  } finally {
    await committing.close();
    await app.close();
  }
}
