import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, notesProgram } from '../../../test/support/command-tool.ts';
import { needs } from '../../../test/support/needs.ts';
import { startService } from '../../../test/support/service.ts';

/** `body` is the endpoint's answer as text, since parsing it here would alter its numbers. */
async function run(script: string, { tool = 'notes_add', policy = {}, ...settings } = {}) {
  const { folder, text } = notesProgram(script, { environment: ['NOTES_*'], ...settings });
  const app = await startService({ policy, env: { NOTES_TOKEN: 'hunter2hunter2' } });
  await app.invoke('tools.accept', { text });
  const { call_id } = await app.agent().call(tool);
  const headers = { Authorization: `Bearer ${app.badges.default}` };
  const body = await (
    await fetch(`${app.url}/v1/calls/${call_id}/execute`, { method: 'POST', headers })
  ).text();
  return { app, folder, body, ...JSON.parse(body) };
}

test.each([
  ['kill -9 $$', 'may_have_run', 'ended by SIGKILL'],
  ['yes', 'may_have_run', 'more than 4 MiB'],
  ['echo "bad $NOTES_TOKEN" >&2; exit 3', 'error', 'bad [redacted]'],
  ['read answer || exit 4', 'error', 'exited with 4'],
  ['#!/no/such/interpreter', 'not_run', 'the interpreter that its first line names'],
])('a program that does `%s` ends as %s', async (script, outcome, error) => {
  expect(await run(script)).toMatchObject({ outcome, error: expect.stringContaining(error) });
});

test.each([
  ['a child', 'sleep 100 & echo $! > pid; wait', 'posix'],
  ['an orphan', '(sleep 100 & echo $! > pid); sleep 100', 'posix'],
  ['a child that ignores SIGTERM', 'trap "" TERM; sleep 100 & echo $! > pid; wait', 'posix'],
  ['a child in a session of its own', 'setsid sleep 100 & echo $! > pid; wait', 'linux'],
  ['an orphan in a group of its own', '(timeout 100 sleep 100 & echo $! > pid); sleep 100', 'linux'],
])('a program that times out is stopped with %s', async (_, script, system) => {
  needs(system);
  const { folder, outcome, error } = await run(script, { timeout_seconds: 1 });
  expect([outcome, error]).toEqual([
    'may_have_run',
    expect.stringContaining('no answer in 1 s and was stopped'),
  ]);
  await expect.poll(() => isRunning(Number(fs.readFileSync(join(folder, 'pid'), 'utf8')))).toBe(false);
});

test('a look that the policy makes a draft may have run when it gives no answer', async () => {
  const policy = {
    rules: [{ tool: 'notes_list', verb: 'draft' }],
    roles: { default: { grants: [{ toolkit: '*', verbs: ['draft'] }] } },
  };
  expect((await run('kill -9 $$', { tool: 'notes_list' })).outcome).toBe('error');
  expect((await run('kill -9 $$', { tool: 'notes_list', policy })).outcome).toBe('may_have_run');
});

test.each([
  [
    '{ "id": 1234567890123456789, "price": 1.10, "far": [1e400, -0.0] }',
    '{"id":1234567890123456789,"price":1.10,"far":[1e400,-0.0]}',
  ],
  ['1.10', '1.10'],
  [' M plan.txt\n?? new.txt', String.raw`" M plan.txt\n?? new.txt"`],
])('the output %j reaches the agent unaltered', async (output, result) => {
  expect((await run(`echo '${output}'`)).body).toContain(`"result":${result},`);
});

test('a tripwire reads a figure that is kept as written', async () => {
  const policy = { tripwires: [{ when: 'loss', tool: 'notes_list', path: 'pnl', over: 10 }] };
  const { app } = await run(`echo '{"pnl": -12.50}'`, { tool: 'notes_list', policy });
  expect(app.core.halt.current).toBeDefined();
});
