import { describe, expect, it } from 'vitest';
import { CONFINED_ROLE } from '../../../test/support/confined.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { HONEST, read, shell, startWatchedJob } from '../../../test/support/watched-job.ts';

const job = 'nightly';

/** A job with one watched run, whose host offered confinement or not, and a pending mandate. */
async function proposedJob({ offers = true, ...options } = {}) {
  needs('linux');
  const watched = await startWatchedJob(options);
  const { call } = watched.begin();
  for (const step of HONEST) await call(step, { can_confine: offers });
  await watched.app.invoke('mandate.propose', { job });
  const slash = async (line: string): Promise<string> => (await watched.app.agent().slash(line)).output;
  const file = async () => (await watched.app.invoke('mandate.export', { job })).text;
  const command = (can_confine = true) =>
    watched.begin().call(shell('git log --oneline -n 5'), { can_confine });
  return { ...watched, slash, file, command };
}

describe('a first mandate', () => {
  it('is confined where its host offered that, and its card shows the very text that is approved', async () => {
    const { app, slash, file, command, status } = await proposedJob();
    await slash('mandate approve nightly');
    const [card] = app.core.cards.list();
    expect(card).toMatchObject({ diff: expect.stringContaining('+confine: true') });
    await app.answer(true);
    const { approved } = await status();
    expect(card).toMatchObject({
      lines: expect.arrayContaining([expect.stringContaining(approved!.sha256.slice(0, 12))]),
    });
    expect(await file()).toContain('\nconfine: true\n');
    expect(await command()).toHaveProperty('run_input');
    expect(await slash('mandate list')).toMatch(/CONFINED\n.*by mandate/);
    expect(await slash('status')).toContain('nightly (default): shell confined by its mandate');
    expect(await slash('mandate doctor')).toContain('confined in nightly (default)');
  });

  it('keeps working under a plugin that does not offer it, and says what to update', async () => {
    const { app, slash, file, command } = await proposedJob({ offers: false });
    expect(await slash('mandate approve nightly')).toMatch(/Confinement is not offered.*current plugin/);
    await app.answer(true);
    expect(await file()).not.toContain('confine');
    expect(await command(false)).toMatchObject({ state: 'allowed' });
  });

  it('is not confined on a machine that lacks the programs, and denies commands if that is asked all the same', async () => {
    const { app, slash, command, status } = await proposedJob({ env: { PATH: scratch() } });
    expect((await status()).terms).toMatchObject({
      confine: false,
      obstacle: expect.stringContaining('bubblewrap'),
    });
    expect(await slash('mandate approve nightly --confine')).toMatch(/Warning: .*denied.*Install bubblewrap/);
    await app.answer(true);
    expect(await command()).toMatchObject({ code: 'cannot_confine' });
    for (const line of ['status', 'mandate status nightly', 'mandate doctor'])
      expect(await slash(line), line).toMatch(/shell commands are denied\. Install bubblewrap/);
    expect(await slash('mandate doctor')).toContain('No job is confined');
  });

  it('stays unconfined with --no-confine, also when that approval is undone and redone', async () => {
    const { app, slash, file } = await proposedJob();
    await slash('mandate approve nightly --no-confine');
    await app.answer(true);
    await app.invoke('mandate.undo', { job });
    await app.invoke('mandate.approve', { job });
    expect(await file()).not.toContain('confine');
  });
});

it('keeps the approved choice through a proposal, a widening, an edit and an import', async () => {
  const { app, run, status, workdir } = await proposedJob();
  await app.invoke('mandate.approve', { job });
  await run([read('issues/1.md'), read('notes/a.md')]);
  const changes = [
    () => app.invoke('mandate.propose', { job }),
    () => app.invoke('mandate.widen', { job, ids: [1] }),
    async () =>
      app.invoke('mandate.edit', { job, sha256: (await status()).shown!.sha256, maxWritesPerRun: 9 }),
    () => app.invoke('mandate.import', { job, file: 'm.yaml', text: `mandate: 1\nworkdir: ${workdir}\n` }),
  ];
  for (const change of changes) {
    await change();
    expect((await status()).shown!.text).toContain('confine: true');
    await app.invoke('mandate.discard', { job });
  }
});

it('turns it on and off for an existing mandate only on a card, and approves nothing else that is pending', async () => {
  const { app, slash, file, status } = await proposedJob();
  await app.invoke('mandate.approve', { job, confine: false });
  await app.invoke('mandate.edit', { job, sha256: (await status()).shown!.sha256, maxWritesPerRun: 9 });
  expect((await status()).terms?.confine).toBe(false);

  expect(await slash('mandate confine nightly')).toMatch(
    /Nothing was learned of what its programs[^]*Not done yet/,
  );
  expect((await status()).confinement).toBeUndefined();
  await app.answer(true);
  expect(await file()).toMatch(/confine: true[^]*max_writes_per_run: 2/);
  expect((await status()).shown!.text).toMatch(/confine: true[^]*max_writes_per_run: 9/);
  expect(await slash('mandate confine nightly')).toContain('says that already');

  expect(await slash('mandate unconfine nightly')).toMatch(/no longer confine[^]*Not done yet/);
  await app.answer(false);
  expect(await status()).toMatchObject({
    confinement: { by: 'mandate' },
    undoNotes: [expect.stringContaining('no longer')],
  });
  await app.invoke('mandate.undo', { job });
  expect((await status()).confinement).toBeUndefined();
  expect((await status()).shown!.text).not.toContain('confine');
});

it('says what the gate does when the job is observed, or its host stops offering', async () => {
  const { app, begin, command, status, restart } = await proposedJob();
  await app.invoke('mandate.approve', { job });
  const told = async () => {
    const { call_id } = await begin().call(['mandate_status', {}]);
    return (await app.agent().execute(call_id)).result;
  };
  expect(await told()).toMatchObject({
    confined: true,
    confinement: expect.stringContaining('execute_code'),
  });

  expect(await command(false)).toMatchObject({ code: 'cannot_confine' });
  await restart();
  expect((await status()).problems.join()).toMatch(/shell commands are denied.*current plugin/);
  expect(await told()).toMatchObject({ confined: false });

  await app.invoke('mandate.observe', { job });
  expect(await command()).not.toHaveProperty('run_input');
  expect(await status()).not.toHaveProperty('confinement');
});

it('calls an observed job confined by its role, if that is', async () => {
  const { command, slash } = await proposedJob({ policy: CONFINED_ROLE });
  expect(await command()).toHaveProperty('run_input');
  expect(await slash('mandate list')).toContain('by role');
});
