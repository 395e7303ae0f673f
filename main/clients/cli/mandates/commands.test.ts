import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { HONEST, read, startWatchedJob, write } from '../../../../test/support/watched-job.ts';
import { mandateChart } from './chart.ts';

const job = 'nightly';

it('turns every loosening by an agent into a card, and changes nothing until it is approved', async () => {
  const { app, enforce, run, status } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md'), read('notes/b.md')]);
  await app.invoke('mandate.widen', { job, ids: [2] });
  const before = await status();
  const lines = [
    'approve nightly --yes',
    'widen nightly 1 --pattern --approve',
    'observe nightly',
    'undo nightly',
    'forget nightly',
    'dismiss nightly 1',
    'propose nightly',
    'config observe_all_cron false',
    'config mode enforce',
  ];
  for (const line of lines)
    expect(await app.agent().slash(`mandate ${line}`), line).toMatchObject({
      exit_code: 1,
      output: expect.stringContaining('Not done yet'),
    });
  await app.agent().slash('mandate watch nightly');
  expect(app.core.cards.list()).toHaveLength(lines.length);
  expect(await status()).toEqual(before);

  expect(app.core.cards.list()[0]).toMatchObject({ diff: expect.stringContaining('+    - "notes/b.md"') });
  await app.answer(true);
  expect(await run([read('notes/a.md'), read('notes/b.md')])).toEqual(['denied', 'allowed']);
});

it('withdraws the card for a version that is replaced before the founder answers', async () => {
  const { app, run } = await startWatchedJob();
  await run(HONEST);
  await app.agent().slash('mandate propose nightly');
  await app.agent().slash('mandate approve nightly');
  expect(app.core.cards.list()).toHaveLength(1);
  await run([read('notes/a.md')]);
  await app.agent().slash('mandate propose nightly');
  expect(app.core.cards.list()).toEqual([]);
});

it("shows a badge nothing of another profile's jobs, and reads no path on its word", async () => {
  const { app, enforce, run, status, workdir } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md')]);
  const other = app.agent('other');
  const { key } = await status();
  app.core.badges.setRemote('default', true);
  expect((await app.agent().slash('status')).output).toContain('nightly');
  expect((await other.slash('status')).output).not.toContain('nightly');
  for (const line of ['list', 'drift', 'doctor'])
    expect((await other.slash(`mandate ${line}`)).output).not.toContain('nightly');
  for (const line of [
    'status nightly',
    'export default/nightly',
    `drift ${key}`,
    'widen nightly 1',
    'scope nightly',
  ])
    expect((await other.slash(`mandate ${line}`, 'chat')).output, line).toContain('There is no job');
  await run(HONEST, { profile: 'other', id: 'own', name: 'own' });
  expect((await other.slash('mandate propose own --learn-from cron:nightly')).output).toContain(
    'There is no job',
  );

  const answers = [];
  for (const path of ['.env', 'missing'])
    answers.push(await other.slash(`mandate propose own --learn-from ${join(workdir, path)}`));
  expect(answers[0]).toEqual(answers[1]);
  expect(app.core.cards.list()).toHaveLength(2);
  for (const line of ['import x.yaml', 'check x.yaml'])
    expect((await other.slash(`mandate ${line}`)).exit_code).toBe(2);
  expect((await other.send('POST', '/v1/commands/mandate.found', {})).status).toBe(403);
});

it('holds a scoped chat and its subagents to the mandate, with a card for each violation', async () => {
  const { app, enforce, workdir, restart } = await startWatchedJob();
  await enforce();
  const inChat = (step: ReturnType<typeof read>, more = {}) =>
    app.agent().call(...step, { session_id: 'chat', cwd: workdir, ...more });
  expect((await app.agent().slash('mandate scope nightly')).exit_code).toBe(2);
  expect((await app.agent().slash('mandate scope nightly', 'chat')).exit_code).toBe(0);
  await restart();
  expect((await inChat(HONEST[0]!)).state).toBe('allowed');
  expect((await inChat(write('new.py'), { session_id: 'another' })).state).toBe('allowed');
  for (const approve of [false, true, false]) {
    const { call_id, state } = await inChat(write('new.py'));
    expect(state).toBe('waiting');
    await app.answer(approve);
    expect((await app.agent().wait(call_id)).state).toBe(approve ? 'approved' : 'denied');
  }
  await app.invoke('mandate.configure', { interactive_violation: 'block' });
  expect((await inChat(read('.env'), { session_id: 'child', parent_session_id: 'chat' })).code).toBe(
    'off_mandate',
  );

  await app.agent().slash('mandate unscope', 'chat');
  expect((await inChat(read('notes/a.md'))).state).toBe('denied');
  await app.answer(true);
  expect((await inChat(read('notes/a.md'))).state).toBe('allowed');
});

it('does not let a job scope itself to a wider mandate', async () => {
  const { app, enforce, run, begin } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md')], { id: 'wide', name: 'wide' });
  await app.invoke('mandate.propose', { job: 'wide' });
  await app.invoke('mandate.approve', { job: 'wide' });
  const night = begin();
  expect((await app.agent().slash('mandate scope wide', night.run)).exit_code).toBe(0);
  expect((await night.call(read('notes/a.md'))).code).toBe('off_mandate');
});

it('tells the agent its mandate and what was blocked in this run, even while halted', async () => {
  const { app, enforce, begin, run } = await startWatchedJob();
  await enforce();
  await run([read('notes/b.md')]);
  const { call } = begin();
  await call(read('notes/a.md'));
  await app.invoke('halt', {});
  const { result } = await app.agent().execute((await call(['mandate_status', {}])).call_id);
  expect(result).toMatchObject({
    mode: 'enforce',
    mandate: expect.stringContaining('issues/**'),
    blocked_this_run: [{ reasons: ['The job may not read notes/a.md.'] }],
  });
});

it('draws the chart, the same with and without colour, with hidden characters spelt out', async () => {
  const { app, enforce, run, status } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md'), read('docs/guide.md'), read('notes/\u202e.md')]);
  await app.invoke('mandate.widen', { job, ids: [1], approve: true });
  await app.invoke('mandate.widen', { job, ids: [2] });
  const { output } = await app.agent().slash('mandate status nightly');
  expect(output).toMatch(/^MANDATE ▸ nightly {2}v2 sha256:\w{12} {2}ENFORCING {2}v3 pending\n/);
  expect(output).toMatch(
    /paths {4}▕[▂-█]+◆─*┃ △#1 ▼#2 ▼#3 {2}\d allowed · 1 pending · 2 blocked · 1 widened/,
  );
  expect(output).toContain('\\u{202e}');
  expect(output).toBe(stripVTControlCharacters(output));
  const [plain, coloured] = [mandateChart(await status(), false), mandateChart(await status(), true)];
  expect(coloured).not.toEqual(plain);
  expect(coloured.map((line) => stripVTControlCharacters(line))).toEqual(plain);
});

it.each([
  ['status nightyl', 1, 'Did you mean "nightly"?'],
  ['propose nightly', 1, 'has made no calls'],
  ['propose nightly --learn-from history', 1, 'no tool calls to learn from'],
  ['approve nightly', 1, 'no pending mandate'],
  ['widen nightly x', 2, 'not a drift id'],
  ['widen nightly 7', 1, 'no drift #7'],
  ['config unattended_violation approve', 2, 'can only be "block"'],
  ['config colour red', 2, 'no setting "colour"'],
  ['doctor', 1, 'plugin is not installed'],
])('answers `mandate %s` with its cause', async (line, code, words) => {
  const { app } = await startWatchedJob();
  expect(await app.agent().slash(`mandate ${line}`)).toEqual({
    exit_code: code,
    output: expect.stringContaining(words),
  });
});
