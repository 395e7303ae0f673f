// What a mandate keeps of a call, by what became of that call.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HONEST, read, shell, startWatchedJob, write } from '../../../test/support/watched-job.ts';
import { RUNS_KEPT } from './runs.ts';

const job = 'nightly';
const policy = `
rules: [{ tool: terminal, toolkit: shell, verb: ship, input: { command: 'rm *' } }]
roles: { default: { grants: [{ toolkit: shell, verbs: [ship] }] } }`;

it('learns a call that the founder approved, and none that they refused', async () => {
  const { app, begin } = await startWatchedJob({ policy });
  const { call } = begin();
  await call(shell('rm notes/a.md'));
  await app.answer(false);
  const { call_id } = await call(shell('rm docs/guide.md'));
  await app.answer(true);
  await app.agent().claim(call_id, ...shell('rm docs/guide.md'));
  const { text } = (await app.invoke('mandate.propose', { job })).shown!;
  expect(text).toContain('docs/guide.md');
  expect(text).not.toContain('notes/');
});

it('gives back the budget of a refused call, also across a restart', async () => {
  const { app, begin, restart } = await startWatchedJob({ policy });
  const text =
    'mandate: 1\ntools: [terminal]\npaths:\n  delete: [notes/*]\nlimits:\n  max_writes_per_run: 1\n  max_deletes_per_run: 1';
  await app.invoke('mandate.import', { file: 'a.yaml', text, job });
  await app.invoke('mandate.approve', { job });
  const { call } = begin();
  expect(await call(shell('rm notes/a.md'))).toMatchObject({ state: 'waiting' });
  expect(await call(shell('rm notes/a.md'))).toMatchObject({ state: 'waiting' });
  expect(await call(shell('rm notes/b.md'))).toMatchObject({ code: 'off_mandate' });
  await app.answer(false);
  await restart();
  expect(await call(shell('rm notes/b.md'))).toMatchObject({ state: 'waiting' });
});

it('lets a batch of connector calls pass, since each is judged on its own', async () => {
  const { enforce, run } = await startWatchedJob();
  await enforce();
  const name = 'connectors__gmail__LIST_EMAILS';
  expect(
    await run([
      ['tool_call', { calls: [{ name, arguments: {} }] }],
      [name, {}],
    ]),
  ).toEqual(['allowed', 'denied']);
});

it('drops the drift and observations of a run whose receipt is erased', async () => {
  const { app, run } = await startWatchedJob();
  await run(HONEST);
  await app.invoke('mandate.propose', { job });
  await app.invoke('mandate.approve', { job, observe: true });
  await run([read('docs/guide.md')]);
  await run([shell('./deploy hunter2')]);
  const [latest] = await app.receipts();
  for (const erase of app.core.receipts.onErase) erase(latest!);
  expect((await app.invoke('mandate.drift', {})).map(({ call }) => call)).toEqual([
    'read_file: docs/guide.md',
  ]);
  const { text } = (await app.invoke('mandate.propose', { job })).shown!;
  expect([text.includes('docs/'), text.includes('hunter2')]).toEqual([true, false]);
});

it('asks the mandate again before a waiting call runs, without counting its budget twice', async () => {
  const { app, begin } = await startWatchedJob({ policy });
  async function allowDeleting(path: string) {
    const text = `mandate: 1\ntools: [terminal]\npaths:\n  delete: [${path}]\nlimits:\n  max_writes_per_run: 1\n  max_deletes_per_run: 1`;
    await app.invoke('mandate.import', { file: 'a.yaml', text, job });
    await app.invoke('mandate.approve', { job });
  }
  async function approveUnder(path: string) {
    await allowDeleting('notes/*');
    expect(await begin().call(shell('rm notes/a.md'))).toMatchObject({ state: 'waiting' });
    await allowDeleting(path);
    await app.answer(true);
  }
  await expect(approveUnder('docs/*')).rejects.toThrow('may not delete notes/a.md');
  await approveUnder('notes/a.md');
  expect((await app.receipts()).filter(({ decision }) => decision === 'approved')).toHaveLength(1);
});

it('starts no job and no run for a call that a halt stops', async () => {
  const { app, run } = await startWatchedJob();
  await app.invoke('halt', {});
  expect(await run([shell('make')], { id: 'new', name: 'new' })).toEqual(['denied']);
  expect((await app.invoke('mandate.list', {})).map(({ name, runs }) => [name, runs])).toEqual([[job, 0]]);
});

async function startCreatingJob() {
  const watched = await startWatchedJob({ policy: policy.replace('rm *', 'echo *') });
  const text =
    'mandate: 1\ntools: [terminal]\npaths:\n  read: [issues/**]\n  create: [notes/*.md]\nlimits:\n  max_writes_per_run: 1\n  max_scratch_files_per_run: 1';
  await watched.app.invoke('mandate.import', { file: 'a.yaml', text, job });
  await watched.app.invoke('mandate.approve', { job });
  return watched;
}

it.each([
  'echo a > notes/new.md && echo b >> notes/new.md',
  'echo a > notes/new.log',
  'echo a > issues/new.tmp',
])('approves `%s`, which holds the last write and makes its own file', async (command) => {
  const { app, begin } = await startCreatingJob();
  expect(await begin().call(shell(command))).toMatchObject({ state: 'waiting' });
  await app.answer(true);
  expect((await app.receipts())[0]).toMatchObject({ decision: 'approved' });
});

it('keeps the run of a waiting call, however many runs follow it', async () => {
  const { app, begin, run, workdir } = await startCreatingJob();
  const { call } = begin();
  expect(await call(write('notes/new.md'))).toMatchObject({ state: 'allowed' });
  writeFileSync(join(workdir, 'notes/new.md'), 'text');
  const { call_id, state } = await call(shell('echo more >> notes/new.md'));
  expect(state).toBe('waiting');
  for (let later = 0; later <= RUNS_KEPT; later++) await run([read('issues/1.md')]);
  await app.answer(true);
  await app.agent().claim(call_id, ...shell('echo more >> notes/new.md'));

  await run([read('issues/1.md')]);
  expect((await app.invoke('mandate.propose', { job })).shown!.text).toContain(
    `observed_runs: ${RUNS_KEPT}\n`,
  );
});
