// The list of watched jobs follows Hermes's, and says what it leaves out.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { HONEST, JOB_ID, read, startWatchedJob } from '../../../test/support/watched-job.ts';
import { JOBS_PER_PROFILE } from './jobs.ts';

it('follows a job that is renamed, disabled, removed and created again', async () => {
  const { app, cronJob, writeJobs, homeOf, enforce, run, status } = await startWatchedJob();
  await enforce();
  await run(HONEST, { id: 'session', name: 'not of Hermes' });
  const list = async () =>
    (await app.invoke('mandate.list', {})).map(({ name, inHermes }) => [name, inHermes].join(' ').trim());

  writeJobs([{ ...cronJob, name: 'daily', enabled: false }]);
  expect(await status('daily')).toMatchObject({ id: JOB_ID, mode: 'enforce', inHermes: 'disabled' });
  await expect(status('nightly')).rejects.toThrow('no job');
  writeFileSync(join(homeOf(), 'cron/jobs.json'), '{"jobs": [');
  expect(await list()).toEqual(['daily disabled', 'not of Hermes']);

  writeJobs([]);
  expect(await list()).toEqual(['daily removed', 'not of Hermes']);
  expect((await app.agent().slash('mandate list')).output).toMatch(/daily .* removed/);
  expect(await run([read('notes/a.md')])).toEqual(['denied']);

  writeJobs([{ ...cronJob, id: 'again', name: 'daily' }]);
  expect(await status('daily')).toMatchObject({ id: 'again', mode: 'observe' });
  expect(await status(JOB_ID)).toMatchObject({ approved: { version: 1 } });
});

it('says when a profile has too many jobs, and gives away the places of removed ones', async () => {
  const { app, cronJob, writeJobs, enforce, notices, restart } = await startWatchedJob();
  await enforce();
  const many = Array.from({ length: JOBS_PER_PROFILE }, (_, index) => ({ id: `job-${index}`, prompt: '' }));
  writeJobs([cronJob, ...many]);
  const overflow = expect.stringMatching(/500 watched jobs.* job-499 /);
  expect((await app.agent().slash('mandate list')).output).toEqual(overflow);
  expect(notices).toEqual(['A job is not watched']);
  await restart();
  expect(await app.invoke('status.gaps', {})).toContainEqual(overflow);
  expect(await app.invoke('mandate.doctor', {})).toContainEqual({ ok: false, text: overflow });

  writeJobs(many.slice(1));
  const names = (await app.invoke('mandate.list', {})).map(({ name }) => name);
  expect([names.includes('job-499'), names.includes('job-0'), names.includes('nightly')]).toEqual([
    true,
    false,
    true,
  ]);
  expect(await app.invoke('mandate.overflow', {})).toEqual([]);
});

it('says so when a call comes from a job that there is no room for, and denies it only when enforcing', async () => {
  const { app, writeJobs, run, notices } = await startWatchedJob();
  writeJobs(Array.from({ length: JOBS_PER_PROFILE }, (_, index) => ({ id: `job-${index}`, prompt: '' })));
  await app.invoke('mandate.list', {});
  const extra = { id: 'extra', name: 'extra' };
  expect([await run([read('notes/a.md')], extra), notices]).toEqual([['allowed'], ['A job is not watched']]);
  await app.invoke('mandate.configure', { mode: 'enforce' });
  expect(await run([read('notes/a.md')], extra)).toEqual(['denied']);
});

it('says why there is nothing to propose', async () => {
  const { app, run } = await startWatchedJob();
  const propose = () => app.invoke('mandate.propose', { job: 'nightly' });
  await expect(propose()).rejects.toThrow('has made no calls');
  expect(await run([read(join(app.home, 'policy.yaml'))])).toEqual(['denied']);
  await expect(propose()).rejects.toThrow('has made calls, but none that ran');
  await app.invoke('mandate.configure', { mode: 'enforce' });
  await run(HONEST);
  await expect(propose()).rejects.toThrow('were blocked');
});
