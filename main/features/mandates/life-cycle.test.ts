import { expect, it, vi } from 'vitest';
import { HONEST, JOB_ID, read, shell, startWatchedJob, write } from '../../../test/support/watched-job.ts';
import { DRIFT_PER_JOB, DRIFT_PER_RUN } from './inbox.ts';
import { QUIET_MS } from './job-monitor.ts';
import { RUNS_KEPT } from './runs.ts';

const job = 'nightly';
const isOnlyWatched = ({ mode, approved }) => mode === 'observe' && approved === undefined;

it('watches without blocking, proposes the same bytes again, and enforces only once approved', async () => {
  const { app, run, status, restart } = await startWatchedJob();
  for (let night = 0; night < 3; night++)
    expect(await run(HONEST)).toEqual(['allowed', 'allowed', 'allowed']);
  const first = await app.invoke('mandate.propose', { job });
  expect(first.shown!.text).toContain('"reports/triage.md"  # seen 3x');
  await restart();
  expect((await app.invoke('mandate.propose', { job })).shown).toEqual(first.shown);
  expect(await run([read('notes/a.md')])).toEqual(['allowed']);

  await app.invoke('mandate.approve', { job });
  expect(await run([...HONEST, read('notes/a.md')])).toEqual(['allowed', 'allowed', 'allowed', 'denied']);
  expect(await status()).toMatchObject({ mode: 'enforce', runs: 5, openDrift: 1, approved: { version: 1 } });
});

it('widens exactly or by pattern, and previews the other past calls that it lets through', async () => {
  const { app, run, enforce } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md'), read('notes/b.md'), read('.env')]);
  const preview = (pattern: boolean) => app.invoke('mandate.previewWiden', { job, ids: [1], pattern });
  expect(await preview(false)).toMatchObject({ added: [{ text: 'notes/a.md' }], alsoAllows: [] });
  expect(await preview(true)).toMatchObject({
    added: [{ text: 'notes/**' }],
    alsoAllows: [expect.stringContaining('notes/b.md')],
  });

  await app.invoke('mandate.widen', { job, ids: [1] });
  const states = async () => (await app.invoke('mandate.drift', {})).slice(-3).map(({ state }) => state);
  expect(await states()).toEqual(['open', 'open', 'pending']);
  expect(await run([read('notes/a.md')])).toEqual(['denied']);
  await app.invoke('mandate.approve', { job });
  expect(await run([read('notes/a.md'), read('notes/b.md')])).toEqual(['allowed', 'denied']);
  expect(await states()).toEqual(['open', 'open', 'widened']);
  await expect(app.invoke('mandate.widen', { job, ids: [1] })).rejects.toThrow('allows that already');
});

it('approves a widening without whatever else is pending, and keeps it in what is pending', async () => {
  const { app, run, enforce, status } = await startWatchedJob();
  await enforce();
  await run([read('notes/a.md'), read('docs/guide.md')]);
  await app.invoke('mandate.widen', { job, ids: [2] });
  await app.invoke('mandate.widen', { job, ids: [1], approve: true });
  expect(await run([read('notes/a.md'), read('docs/guide.md')])).toEqual(['allowed', 'denied']);
  expect(await status()).toMatchObject({ approved: { version: 2 }, pending: { version: 3 } });
  await app.invoke('mandate.approve', { job });
  expect(await run([read('notes/a.md'), read('docs/guide.md')])).toEqual(['allowed', 'allowed']);
});

it('undoes to the right version after approve, undo, approve, approve', async () => {
  const { app, enforce, status, run } = await startWatchedJob();
  const approveWith = async (text: string) => {
    await app.invoke('mandate.edit', {
      job,
      sha256: (await status()).shown!.sha256,
      add: { family: 'read', text },
    });
    await app.invoke('mandate.approve', { job });
  };
  await enforce();
  expect(await app.invoke('mandate.undo', { job })).toSatisfy(isOnlyWatched);
  await approveWith('notes/a.md');
  await approveWith('notes/b.md');
  expect(await app.invoke('mandate.undo', { job })).toMatchObject({
    mode: 'enforce',
    approved: { version: 2 },
  });
  expect(await run([read('notes/a.md'), read('notes/b.md')])).toEqual(['allowed', 'denied']);
  expect(await app.invoke('mandate.undo', { job })).toSatisfy(isOnlyWatched);
  await expect(app.invoke('mandate.undo', { job })).rejects.toThrow('no approved mandate');
});

it('drops and edits rules, and refuses an edit or approval of a version that has since changed', async () => {
  const { app, enforce, status, run } = await startWatchedJob();
  await enforce();
  const { sha256 } = (await status()).shown!;
  const edit = (change: object) => app.invoke('mandate.edit', { job, sha256, ...change });
  await expect(edit({ add: { family: 'hosts', text: 'not a host' } })).rejects.toThrow('not a host rule');
  await edit({ drop: { family: 'commands', text: 'git log --oneline -n' } });
  await expect(edit({ maxWritesPerRun: 9 })).rejects.toThrow('has changed');
  await expect(app.invoke('mandate.approve', { job, sha256 })).rejects.toThrow('has changed');
  await app.invoke('mandate.approve', { job });
  expect(await run(HONEST)).toEqual(['allowed', 'denied', 'allowed']);
});

it('blocks everything once the approved text is altered in the store', async () => {
  const { app, enforce, begin, restart, notices } = await startWatchedJob();
  await enforce();
  app.core.store.database.exec(
    "UPDATE documents SET value = replace(value, 'issues/**', '**') WHERE collection = 'mandate-versions'",
  );
  await restart();
  expect(await begin().call(HONEST[0]!)).toMatchObject({
    code: 'off_mandate',
    reason: expect.stringContaining('SHA-256'),
  });
  expect(notices).toEqual(['The mandate of nightly was altered']);
  expect(await app.invoke('status.gaps', {})).toContainEqual(expect.stringContaining('no longer matches'));
  await expect(app.invoke('mandate.export', { job })).rejects.toThrow('no longer matches');
});

it('never takes enforcing with no mandate to mean anything goes', async () => {
  const { app, run } = await startWatchedJob();
  await expect(app.invoke('mandate.enforce', { job })).rejects.toThrow('no approved mandate');
  await app.agent().slash('mandate watch nightly');
  await app.invoke('mandate.configure', { mode: 'enforce', observe_all_cron: false });
  expect(await run([...HONEST, shell('true')])).toEqual(['denied', 'denied', 'denied', 'denied']);
  expect(await run(HONEST, { id: 'unheard-of', name: 'new' })).toEqual(['denied', 'denied', 'denied']);
});

it('watches only the jobs that were asked for, when observe_all_cron is off', async () => {
  const { app, run } = await startWatchedJob();
  await app.invoke('mandate.configure', { observe_all_cron: false });
  await app.invoke('mandate.watch', { job: 'later' });
  await run(HONEST, { id: 'x1', name: 'later' });
  await run(HONEST, { id: 'x2', name: 'ignored' });
  expect(await app.invoke('mandate.list', {})).toMatchObject([
    { name: 'later', id: 'x1', runs: 1 },
    { name: 'nightly' },
  ]);
});

it('gives parallel runs a budget each, shared with subagents, that survives a restart', async () => {
  const { app, enforce, begin, status, restart } = await startWatchedJob();
  await enforce();
  await app.invoke('mandate.edit', { job, sha256: (await status()).shown!.sha256, maxWritesPerRun: 1 });
  await app.invoke('mandate.approve', { job });
  const [one, two] = [begin(), begin()];
  const raced = await Promise.all(['a', 'b', 'c'].map((name) => one.call(write(`reports/${name}.md`))));
  expect(raced.map(({ state }) => state).sort()).toEqual(['allowed', 'denied', 'denied']);
  await restart();
  const asSubagent = { origin: 'subagent', session_id: 'child', parent_session_id: one.run } as const;
  expect((await one.call(write('reports/d.md'), asSubagent)).reason).toContain('budget');
  expect((await two.call(write('reports/d.md'))).state).toBe('allowed');

  await app.invoke('mandate.widen', { job, ids: [1], approve: true });
  expect((await one.call(write('reports/e.md'))).state).toBe('allowed');
});

it("tells jobs apart by profile and id, yet holds a routed subagent to its parent's mandate", async () => {
  const { app, enforce, begin, run } = await startWatchedJob();
  await enforce();
  expect(await run([read('notes/a.md')], { profile: 'other' })).toEqual(['allowed']);
  expect(await run([read('notes/a.md')], { id: 'namesake' })).toEqual(['allowed']);
  await expect(app.invoke('mandate.status', { job })).rejects.toThrow(`default/${JOB_ID}`);

  const parent = begin();
  await parent.call(HONEST[0]!);
  const child = { origin: 'subagent', session_id: 'child', parent_session_id: parent.run } as const;
  expect((await app.agent('other').call(...read('notes/a.md'), child)).code).toBe('off_mandate');
  const asked = await app.agent('other').call('mandate_status', {}, child);
  expect((await app.agent('other').execute(asked.call_id)).result).toMatchObject({ job: null });
});

it('gives a profile on another machine no mandate', async () => {
  const { app, enforce, run, status } = await startWatchedJob();
  await enforce();
  app.core.badges.setRemote('default', true);
  expect(await run([read('notes/a.md')])).toEqual(['allowed']);
  expect(await status()).toMatchObject({ runs: 3, problems: [expect.stringContaining('another machine')] });
});

it('notifies once a run, across a restart too, and counts drift until it is read', async () => {
  const { app, enforce, begin, notices, restart } = await startWatchedJob();
  await enforce();
  const { call } = begin();
  for (const path of ['notes/a.md', 'notes/a.md', '.env']) await call(read(path));
  await restart();
  await call(read('notes/b.md'));
  expect(notices).toEqual(['Blocked: nightly left its mandate']);
  expect(await app.invoke('mandate.drift', {})).toMatchObject([{ id: 3 }, { secret: true }, { times: 2 }]);
  await app.invoke('mandate.markRead', { ids: [1] });
  await app.invoke('mandate.dismiss', { job, ids: [2] });
  expect(await app.invoke('mandate.unread', {})).toBe(1);
  await begin().call(read('.env'));
  expect(notices).toHaveLength(2);
});

it('records drift but blocks nothing while an approved mandate is only observed', async () => {
  const { app, enforce, run, notices } = await startWatchedJob();
  await enforce();
  await app.invoke('mandate.observe', { job });
  expect(await run([read('notes/a.md')])).toEqual(['allowed']);
  expect(await app.invoke('mandate.drift', {})).toMatchObject([{ action: 'observed' }]);
  expect(notices).toEqual([]);
});

it('lets a watched job go on when nothing about it can be stored, and denies an enforced one', async () => {
  const { app, enforce, begin } = await startWatchedJob();
  await enforce();
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  app.core.store.database.exec(`CREATE TEMP TRIGGER full BEFORE INSERT ON documents
    WHEN new.collection = 'mandate-runs' BEGIN SELECT raise(ABORT, 'disk is full'); END`);
  expect(await begin().call(HONEST[2]!)).toMatchObject({ code: 'gate_error' });
  expect(await begin({ id: 'watched' }).call(HONEST[2]!)).toMatchObject({ state: 'allowed' });
  app.core.store.database.exec('DROP TRIGGER full');
});

it('says once that runs have stopped adding rules', async () => {
  const { run, clock, notices } = await startWatchedJob();
  const night = async (steps = HONEST) => {
    await run(steps);
    clock.advance(2 * QUIET_MS);
    return notices.length;
  };
  const more = [...HONEST, read('notes/a.md')];
  expect([
    await night(),
    await night(),
    await night(more),
    await night(),
    await night(more),
    await night(),
  ]).toEqual([0, 0, 0, 0, 1, 1]);
  expect(notices).toEqual(['nightly is ready for a mandate']);
});

it('takes paths from the prompt as it was when watching began, and flags a later edit', async () => {
  const { app, run, writeJobs, cronJob } = await startWatchedJob({ prompt: 'Read docs/guide.md first.' });
  writeJobs([{ ...cronJob, prompt: 'Read docs/guide.md and notes/a.md first.' }]);
  await app.agent().slash('mandate watch nightly');
  await run(HONEST);
  const { shown, promptEdit } = await app.invoke('mandate.propose', { job });
  expect(shown!.text).toContain('"docs/guide.md"  # from the prompt');
  expect(shown!.text).not.toContain('notes/a.md');
  expect(promptEdit!.adds).toEqual([{ family: 'read', text: 'notes/a.md' }]);

  await app.invoke('mandate.pinPrompt', { job, sha256: promptEdit!.sha256 });
  const again = await app.invoke('mandate.propose', { job });
  expect([again.promptEdit, again.shown!.text]).toEqual([undefined, expect.stringContaining('notes/a.md')]);
});

it('keeps runs and drift bounded, stores no contents, and leaves nothing of a forgotten job', async () => {
  const { app, enforce, run, clock } = await startWatchedJob();
  await enforce();
  const strays = Array.from({ length: DRIFT_PER_RUN + 1 }, (_, index) => read(`notes/${index}.md`));
  for (let night = 0; night < RUNS_KEPT; night++)
    await run([
      ['write_file', { path: 'reports/triage.md', content: 'private words' }],
      ...(night < 5 ? strays : []),
    ]);
  clock.advance(2000);
  const stored = (name: string) => app.core.store.collection(`mandate-${name}`).values();
  const names = ['runs', 'observations', 'drift', 'versions', 'jobs'];
  expect(names.map((name) => stored(name).length)).toEqual([RUNS_KEPT, RUNS_KEPT, DRIFT_PER_JOB, 1, 1]);
  expect(JSON.stringify(names.map(stored))).not.toContain('private words');
  await app.invoke('mandate.forget', { job });
  expect(names.flatMap(stored)).toEqual([]);
});

it('counts deletes across a restart, and keeps that drift open until their limit is raised', async () => {
  const { app, enforce, begin, status, restart } = await startWatchedJob();
  await enforce();
  const limits = { maxWritesPerRun: null, maxDeletesPerRun: 1 };
  await app.invoke('mandate.edit', {
    job,
    sha256: (await status()).shown!.sha256,
    add: { family: 'delete', text: 'notes/*.md' },
    ...limits,
  });
  await app.invoke('mandate.approve', { job });
  const { call } = begin();
  expect((await call(shell('rm notes/a.md'))).state).toBe('allowed');
  await restart();
  expect((await call(shell('rm notes/b.md'))).state).toBe('denied');
  expect(await app.invoke('mandate.drift', {})).toMatchObject([{ state: 'open' }]);
  expect((await app.invoke('mandate.previewWiden', { job, ids: [1] })).raised).toEqual([
    { budget: 'deletes', from: 1, to: 2 },
  ]);
  await app.invoke('mandate.widen', { job, ids: [1], approve: true });
  expect((await call(shell('rm notes/b.md'))).state).toBe('allowed');
});

it("lets a run read the output that its host saved for it, and no other run's", async () => {
  const { begin, enforce } = await startWatchedJob();
  await enforce();
  const [one, two] = [begin(), begin()];
  await one.call(HONEST[0]!, { host_call_id: 'call_1' });
  const saved = [`~/.claude/projects/p/${one.run}/tool-results/b1.txt`, '/tmp/hermes-results/call_1.txt'];
  for (const path of saved) {
    expect((await one.call(read(path))).state).toBe('allowed');
    expect((await two.call(read(path))).code).toBe('off_mandate');
  }
});
