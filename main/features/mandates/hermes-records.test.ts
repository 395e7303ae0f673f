import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { sha256 } from '../../../engine/hashes.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { HONEST, JOB_ID, read, startWatchedJob, type Step } from '../../../test/support/watched-job.ts';
import { GATHER_MS } from './job-monitor.ts';

const job = 'nightly';

/** Adds rows to a SQLite file. A table has the columns of its first row. */
function fill(path: string, tables: Record<string, Record<string, unknown>[]>) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new Database(path);
  for (const [table, rows] of Object.entries(tables)) {
    database.exec(`CREATE TABLE IF NOT EXISTS ${table} (${Object.keys(rows[0]!).join()})`);
    for (const row of rows)
      database
        .prepare(`INSERT INTO ${table} VALUES (${Object.keys(row).fill('?').join()})`)
        .run(Object.values(row));
  }
  database.close();
}

const session = (
  id: string,
  started_at = 1,
  parent_session_id: string | null = null,
  tool_call_count = 1,
) => ({ id, started_at, parent_session_id, tool_call_count });
const toolCall = (id: string, [name, input]: Step) => ({
  id,
  function: { name, arguments: JSON.stringify(input) },
});
let messages = 0;
const message = (session_id: string, fields: object) => ({
  id: ++messages,
  session_id,
  role: 'assistant',
  content: null,
  tool_calls: null,
  tool_call_id: null,
  ...fields,
});
const asks = (session: string, id: string, step: Step) =>
  message(session, { tool_calls: JSON.stringify([toolCall(id, step)]) });

it('learns from history, subagents included, without blocked calls, repeats or runs that were watched', async () => {
  const { app, homeOf, run } = await startWatchedJob();
  const [past, watched] = [`cron_${JOB_ID}_20260301_020000`, `cron_${JOB_ID}_20260302_020000`];
  const file = join(homeOf(), 'state.db');
  fill(file, {
    sessions: [
      session(past),
      session('child', 2, past),
      session(watched, 3),
      session('local-1', 4),
      session('cron_other_20260301_020000'),
    ],
    session_admissions: [{ request_id: `cron:${JOB_ID}:e1`, target_session_id: 'local-1' }],
    messages: [
      ...[past, past, watched].map((id) => asks(id, 'c1', HONEST[0]!)),
      asks(past, 'c2', read('blocked.md')),
      message(past, { role: 'tool', tool_call_id: 'c2', content: '{"error": "MANDATE BLOCKED: no"}' }),
      message(past, { tool_calls: '[{"broken' }),
      asks('child', 'c3', ['tool_call', { name: 'read_file', arguments: { path: 'notes/a.md' } }]),
      asks('local-1', 'c4', read('docs/guide.md')),
      asks('cron_other_20260301_020000', 'c5', read('foreign.md')),
    ],
  });
  const bytes = readFileSync(file);
  await run([HONEST[0]!], { run: watched });
  const first = await app.invoke('mandate.propose', { job, learnFrom: 'history' });
  expect(first).toMatchObject({ mode: 'observe', runs: 3, learned: { runs: 2, calls: 3, skipped: 2 } });
  expect(first.shown!.text).toContain('"issues/**"  # seen 2x, 1x from history');
  expect(first.shown!.text).toMatch(/docs\/[^]*notes\//);
  expect(first.shown!.text).not.toMatch(/blocked|foreign/);
  expect((await app.invoke('mandate.propose', { job, learnFrom: 'cron:nightly' })).pending).toEqual(
    first.pending,
  );
  expect(readFileSync(file)).toEqual(bytes);
});

it('learns from a folder of transcripts, for a job that has never run', async () => {
  const { app, workdir, run } = await startWatchedJob();
  const transcript = `${JSON.stringify({ role: 'assistant', tool_calls: [toolCall('c1', HONEST[0]!)] })}\r\nnot json\n`;
  const input = { job: 'weekly', learnFrom: scratch({ 'a.jsonl': transcript, 'b.jsonl': transcript }) };
  await expect(app.invoke('mandate.propose', input)).rejects.toThrow('--workdir');
  expect((await app.invoke('mandate.propose', { ...input, workdir })).learned).toEqual({
    runs: 2,
    calls: 2,
    skipped: 2,
  });
  await app.invoke('mandate.approve', { job: 'weekly' });
  expect(await run([HONEST[0]!, read('notes/a.md')], { id: 'new-id', name: 'weekly' })).toEqual([
    'allowed',
    'denied',
  ]);
});

it('warns of a run that never contacted the gate, unless it used no tool, until one does', async () => {
  const { app, homeOf, clock, notices, writeJobs, cronJob, run } = await startWatchedJob();
  function hermesRuns(name: string, toolCalls: number) {
    clock.advance(60_000);
    const at = new Date(clock.now()).toISOString();
    fill(join(homeOf(), 'cron/executions.db'), {
      executions: [{ job_id: JOB_ID, claimed_at: at, finished_at: at }],
    });
    fill(join(homeOf(), 'state.db'), {
      sessions: [session(`cron_${JOB_ID}_${name}`, clock.now() / 1000, null, toolCalls)],
    });
    writeJobs([cronJob]);
  }
  const warnings = async () =>
    (await app.invoke('status.gaps', {})).filter((gap) => gap.includes('never contacted'));
  hermesRuns('1', 0);
  expect(await warnings()).toEqual([]);
  hermesRuns('2', 3);
  expect(await warnings()).toHaveLength(1);
  await expect.poll(() => (clock.advance(GATHER_MS), notices)).toEqual(['nightly ran without Countersign']);
  await run(HONEST);
  expect(await warnings()).toEqual([]);

  hermesRuns('3', 1);
  await app.invoke('halt', {});
  expect(await run([HONEST[2]!])).toEqual(['denied']);
  expect(await warnings()).toEqual([]);
});

const theirs = (workdir: string) =>
  `mandate: 1\njob: "nightly"\nworkdir: ${workdir}\ntools:\n- read_file\npaths:\n  read:\n  - issues/**\ncommands:\n- git * -*\n`;

it("imports Mandate's approved mandates as pending versions, with unsafe rules flagged", async () => {
  const { app, homeOf, workdir, run } = await startWatchedJob();
  const yaml = theirs(workdir);
  const policy = (job_id: string, version: number, text: string) => ({
    job_id,
    version,
    yaml: text,
    sha256: sha256(yaml),
  });
  fill(join(homeOf(), 'plugin-data/mandate/mandate.db'), {
    jobs: [
      { job_id: JOB_ID, job_name: 'nightly', active_version: 1 },
      { job_id: 'b', job_name: 'tampered', active_version: 1 },
      { job_id: 'c', job_name: 'unapproved', active_version: null },
    ],
    policies: [
      policy(JOB_ID, 1, yaml),
      policy(JOB_ID, 2, 'later'),
      policy('b', 1, `${yaml}#`),
      policy('c', 1, yaml),
    ],
  });
  fill(join(homeOf('other'), 'plugin-data/mandate/mandate.db'), { unrelated: [{ value: 1 }] });
  expect(await app.invoke('mandate.found', {})).toMatchObject([
    { name: 'nightly', rules: 3, risks: [expect.stringContaining('git * -*')] },
    { name: 'tampered', problem: expect.stringContaining('SHA-256') },
    { profile: 'other', problem: expect.stringContaining('no such table') },
  ]);
  expect((await app.invoke('mandate.found', {}))[0]!.importedAs).toBeUndefined();
  await expect(app.invoke('mandate.importFound', { profile: 'default', id: 'b' })).rejects.toThrow('SHA-256');
  const imported = await app.invoke('mandate.importFound', { profile: 'default', id: JOB_ID });
  expect(imported).toMatchObject({ mode: 'observe', pending: { version: 1 } });
  expect(imported.approved).toBeUndefined();
  expect((await app.invoke('mandate.found', {}))[0]!.importedAs).toBe(imported.key);
  await app.invoke('mandate.approve', { job });
  expect(await run([HONEST[0]!, read('notes/a.md')])).toEqual(['allowed', 'denied']);
});

it('imports a file for the job that it names, and reports a mistake with its line', async () => {
  const { app, workdir } = await startWatchedJob();
  const bring = (text: string) => app.invoke('mandate.import', { file: 'm.yaml', text });
  await expect(bring('mandate: 1\ntoolz: []\n')).rejects.toThrow('m.yaml:2');
  await expect(bring('mandate: 1\n')).rejects.toThrow('names no job');
  expect(await bring(theirs(workdir))).toMatchObject({
    id: JOB_ID,
    pending: { version: 1 },
    risks: [expect.any(String)],
  });
});

it("warns when a pending version would move the job's paths to another workdir", async () => {
  const { app, workdir, status } = await startWatchedJob();
  const moves = async (folder: string) => {
    await app.invoke('mandate.import', { file: 'm.yaml', text: theirs(folder) });
    return (await status()).warnings.some((warning) => warning.includes('no longer from'));
  };
  expect([await moves(workdir), await moves('/')]).toEqual([false, true]);
});

it("takes a monitor's tick with no session for no run at all", async () => {
  const { app, homeOf, clock, writeJobs, cronJob, status } = await startWatchedJob();
  await app.invoke('mandate.list', {});
  clock.advance(60_000);
  const at = new Date(clock.now()).toISOString();
  fill(join(homeOf(), 'cron/executions.db'), {
    executions: [{ job_id: JOB_ID, claimed_at: at, finished_at: at }],
  });
  const silent = [expect.stringContaining('never contacted')];
  expect((await status()).problems).toEqual(silent);
  writeJobs([{ ...cronJob, monitor_script: 'watch.sh' }]);
  expect((await status()).problems).toEqual([]);
  fill(join(homeOf(), 'state.db'), { sessions: [session(`cron_${JOB_ID}_1`, clock.now() / 1000, null, 2)] });
  expect((await status()).problems).toEqual(silent);
});
