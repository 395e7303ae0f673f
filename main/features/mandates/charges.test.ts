// What a mandate keeps of a call, by what became of that call.
import { expect, it } from 'vitest';
import { HONEST, read, shell, startWatchedJob } from '../../../test/support/watched-job.ts';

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
