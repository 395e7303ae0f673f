// What the founder's edits, approvals and undos really do to a job's calls.
import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { needs } from '../../../test/support/needs.ts';
import { HONEST, read, shell, startWatchedJob, write } from '../../../test/support/watched-job.ts';

const job = 'nightly';

async function proposed(steps = HONEST) {
  needs('posix');
  const watched = await startWatchedJob();
  for (let night = 0; night < 3; night++) await watched.run(steps);
  await watched.app.invoke('mandate.propose', { job });
  const edit = async (change: object) =>
    watched.app.invoke('mandate.edit', { job, sha256: (await watched.status()).shown!.sha256, ...change });
  const approve = (observe = false) => watched.app.invoke('mandate.approve', { job, observe });
  return { ...watched, edit, approve };
}

describe('dropping a rule', () => {
  it.each([
    ['write_file', write('reports/triage.md')],
    ['terminal', shell('cat issues/1.md')],
    ['read_file', read('issues/1.md')],
  ])('stops %s, though the file tools stand in for one another', async (text, step) => {
    const { app, edit, approve, run, restart, status } = await proposed();
    await edit({ drop: { family: 'tools', text } });
    await approve();
    await restart();
    expect(await run([step, ['search_files', { pattern: 'x', path: 'issues' }]])).toEqual([
      'denied',
      'allowed',
    ]);
    expect((await status()).shown!.dropped).toMatchObject([{ family: 'tools', text }]);

    const [drift] = await app.invoke('mandate.drift', {});
    await app.invoke('mandate.widen', { job, ids: [drift!.id], approve: true });
    expect(await run([step])).toEqual(['allowed']);
  });

  it('can be taken back in a first proposal, with its evidence', async () => {
    const { edit, status } = await proposed();
    const before = (await status()).shown!.text;
    const rules = [
      { family: 'read', text: 'issues/**' },
      { family: 'tools', text: 'terminal' },
    ];
    for (const drop of [...rules, ...rules]) await edit({ drop });
    expect((await status()).shown!.dropped).toMatchObject(
      rules.toReversed().map((rule) => ({ ...rule, seen: 3 })),
    );
    for (const add of rules) await edit({ add });
    expect((await status()).shown).toMatchObject({ text: before, dropped: [] });
  });

  it('says so when other rules allow the same', async () => {
    const { edit, status } = await proposed([...HONEST, shell('git status')]);
    await edit({ drop: { family: 'commands', text: 'git status' } });
    await edit({ drop: { family: 'read', text: 'issues/**' } });
    expect((await status()).warnings).toEqual([
      expect.stringContaining('Dropping "commands git status" stops none'),
    ]);
  });
});

describe('a path rule', () => {
  it.each([
    '<workdir>/notes/*.md',
    'notes/',
    './notes//*.md',
    '"notes/*.md"',
    'docs/../notes/**',
    'link/*.md',
  ])('typed as %s matches', async (typed) => {
    const { edit, approve, run, workdir } = await proposed();
    symlinkSync('notes', `${workdir}/link`);
    await edit({ add: { family: 'read', text: typed.replace('<workdir>', workdir) } });
    await approve();
    expect(await run([read('notes/a.md'), read('docs/guide.md')])).toEqual(['allowed', 'denied']);
  });

  it('in a file matches by its whole path, and is flagged where it leads through a link', async () => {
    const { app, approve, run, workdir, status } = await proposed();
    symlinkSync('docs', `${workdir}/link`);
    const text = `mandate: 1\ntools: [read_file]\npaths:\n  read: ["${workdir}/notes/**", "link/**", "/**"]`;
    await app.invoke('mandate.import', { file: 'a.yaml', text, job });
    expect((await status()).warnings.filter((warning) => warning.includes('never matches'))).toEqual([
      expect.stringMatching(/"read link\/\*\*".* docs\/\*\*/),
    ]);
    await approve();
    expect(await run([read('notes/a.md'), read('docs/guide.md')])).toEqual(['allowed', 'denied']);
  });
});

it('warns before an approval stops enforcing, and enforces again on undo', async () => {
  const { app, edit, approve, run, restart, status } = await proposed();
  await approve();
  await edit({ add: { family: 'read', text: 'docs/**' } });
  await app.agent().slash(`mandate approve ${job} --observe`);
  expect(app.core.cards.list()[0]!.warnings).toContainEqual(expect.stringContaining('is enforced now'));
  await app.answer(true);
  expect(await run([read('notes/a.md')])).toEqual(['allowed']);
  await restart();
  expect(await status()).toMatchObject({ mode: 'observe', modeAfterUndo: 'enforce' });
  await app.invoke('mandate.undo', { job });
  expect(await run([read('notes/a.md'), read('docs/guide.md')])).toEqual(['denied', 'denied']);
});

it('takes an undone widening out of the draft, and keeps the rest of the draft', async () => {
  const { app, edit, approve, run, status } = await proposed();
  await approve();
  await edit({ add: { family: 'read', text: 'docs/**' } });
  const draft = (await status()).shown!.text;
  await run([write('notes/a.md')]);
  await app.invoke('mandate.widen', { job, ids: [1], approve: true });
  expect((await status()).shown!.text).toContain('notes/a.md');
  await app.invoke('mandate.undo', { job });
  expect((await status()).shown!.text).toBe(draft);
  await approve();
  expect(await run([write('notes/a.md'), read('docs/guide.md')])).toEqual(['denied', 'allowed']);
});

it('leaves an edited version alone when an import is told to', async () => {
  const { app, edit, status } = await proposed();
  await edit({ add: { family: 'read', text: 'docs/**' } });
  const file = { file: 'a.yaml', text: 'mandate: 1', job };
  expect(await app.invoke('mandate.import', { ...file, keepEdits: true })).toMatchObject({ keptEdits: true });
  expect((await status()).shown!.source).toBe('edited');
  await app.invoke('mandate.import', file);
  expect((await status()).shown!.source).toBe('imported');
});
