// Claude Code's documented payloads, piped into the very command that Setup writes into its settings.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const policy = `
rules:
  - { tool: terminal, toolkit: git, verb: ship, input: { command: '*git push*' } }
  - { tool: terminal, toolkit: git, verb: draft }
roles:
  claude-code:
    grants: [{ toolkit: git, verbs: [draft, ship] }]
`;

async function startGoverned() {
  needs('posix');
  const app = await startService({ policy });
  await app.invoke('claudeCode.install', {});
  const settingsFile = join(app.env.HOME, '.claude/settings.json');
  const { hooks } = JSON.parse(fs.readFileSync(settingsFile, 'utf8'));
  const cwd = scratch({ 'README.md': '' });
  const payload = (tool_name: string, tool_input: unknown, more = {}) => ({
    session_id: 'abc123',
    transcript_path: join(cwd, 'transcript.jsonl'),
    cwd,
    permission_mode: 'default',
    hook_event_name: 'PreToolUse',
    tool_name,
    tool_input,
    tool_use_id: `toolu_${randomUUID()}`,
    ...more,
  });

  /** "passes", "allow: REASON", "deny: REASON" or "exit STATUS: REASON". */
  function hook(sent: object | string, { env = {}, edit = (line: string) => line } = {}) {
    const line = edit(hooks[sent.hook_event_name ?? 'PreToolUse'][0].hooks[0].command);
    return new Promise<string>((resolve) => {
      const child = execFile('/bin/sh', ['-c', line], { env, cwd }, (error, stdout, stderr) => {
        if (error) return resolve(`exit ${error.code}: ${stderr}`);
        const { hookEventName, permissionDecision, permissionDecisionReason } =
          JSON.parse(stdout || '{}').hookSpecificOutput ?? {};
        resolve(
          hookEventName === 'PreToolUse' ? `${permissionDecision}: ${permissionDecisionReason}` : 'passes',
        );
      });
      child.stdin!.on('error', () => {}).end(typeof sent === 'string' ? sent : JSON.stringify(sent));
    });
  }
  const cardRaised = () => expect.poll(() => app.core.cards.list()).toHaveLength(1);
  return { app, cwd, settingsFile, payload, hook, cardRaised };
}

test("ordinary calls pass with a receipt under Hermes's names, and leave Claude Code's prompts on", async () => {
  const { app, cwd, payload, hook } = await startGoverned();
  const file_path = join(cwd, 'README.md');
  const calls = [
    ['terminal', payload('Bash', { command: 'npm test', description: 'Run the tests', timeout: 120000 })],
    ['read_file', payload('Read', { file_path, offset: 1, limit: 10 })],
    ['write_file', payload('Write', { file_path, content: 'Hello' })],
    ['patch', payload('Edit', { file_path, old_string: 'a', new_string: 'b', replace_all: false })],
    ['search_files', payload('Glob', { pattern: '**/*.md' })],
    ['web_extract', payload('WebFetch', { url: 'http://127.0.0.1/', prompt: 'Summarise' })],
    [
      'delegate_task',
      payload('Agent', { description: 'Look', prompt: 'Find the tests', subagent_type: 'Explore' }),
    ],
    ['mcp__memory__create_entities', payload('mcp__memory__create_entities', { entities: [] })],
  ] as const;
  expect(await Promise.all(calls.map(([, sent]) => hook(sent)))).toEqual(calls.map(() => 'passes'));
  await hook({ ...calls[0][1], hook_event_name: 'PostToolUseFailure', error: 'Exit code 1' });
  const receipts = await app.receipts();
  expect(receipts.map(({ tool }) => tool).sort()).toEqual(calls.map(([tool]) => tool).sort());
  expect(receipts.find(({ outcome }) => outcome)).toMatchObject({
    hermes_tool: 'Bash',
    profile: 'claude-code',
    outcome: 'error',
  });
});

test('a ship waits for its card: approved, refused, or too late', async () => {
  const { app, payload, hook, cardRaised } = await startGoverned();
  const push = (branch: string) => payload('Bash', { command: `git push origin ${branch}` });
  const first = push('main');
  const approving = hook(first);
  await cardRaised();
  await app.answer(true);
  expect(await approving).toMatch(/^allow: The founder approved/);
  expect(await hook(first)).toMatch(/^deny: .*claimed already/);

  const refusing = hook(push('next'));
  await cardRaised();
  await app.answer(false, 'Not on a Friday.');
  expect(await refusing).toMatch(/^deny: .*Not on a Friday/);

  expect(await hook(push('late'), { edit: (line) => line.replace(' ||', ' --wait 1 ||') })).toMatch(
    /^deny: .*in time/,
  );
  expect(app.core.cards.list()).toEqual([]);
});

test('publishing a page waits for a card, if the role may ship at all', async () => {
  const { app, payload, hook, cardRaised } = await startGoverned();
  const publishing = hook(payload('Artifact', { file_path: 'README.md' }));
  await cardRaised();
  await app.answer(true);
  expect(await publishing).toMatch(/^allow/);
  expect(await hook(payload('Artifact', { action: 'list' }))).toBe('passes');

  await app.invoke('policy.save', {
    text: 'roles: { claude-code: { grants: [{ toolkit: claude-code, verbs: [look] }] } }',
  });
  expect(await hook(payload('RemoteTrigger', { action: 'run' }))).toMatch(/^deny: .*may not ship/);
});

test('self-protection and halt apply', async () => {
  const { app, cwd, settingsFile, payload, hook } = await startGoverned();
  const badge = join(app.home, 'claude-code.badge');
  const guarded = [
    payload('Read', { file_path: badge }),
    payload('Bash', { command: `cat ${badge}` }),
    payload('Grep', { pattern: 'csb_', path: app.home }),
    payload('Grep', { pattern: 'csb_', path: app.env.HOME }),
    payload('MultiEdit', { file_path: settingsFile, edits: [{ old_string: 'hooks', new_string: 'off' }] }),
    payload('NotebookEdit', { notebook_path: join(app.home, 'policy.yaml'), new_source: '' }),
  ];
  for (const answer of await Promise.all(guarded.map((sent) => hook(sent)))) expect(answer).toMatch(/^deny/);
  expect((await app.receipts()).map(({ code }) => code)).toEqual(guarded.map(() => 'protected'));

  await app.invoke('halt', {});
  const answers = await Promise.all([
    hook(payload('Write', { file_path: join(cwd, 'a'), content: '' })),
    hook(payload('Read', { file_path: join(cwd, 'README.md') })),
    hook(payload('TodoWrite', { todos: [] })),
  ]);
  expect(answers).toEqual([expect.stringMatching(/^deny: .*halted/), 'passes', 'passes']);
});

test('with a job named, the session and its subagents are held to its mandate', async () => {
  const { app, payload, hook } = await startGoverned();
  const env = { COUNTERSIGN_JOB: 'nightly' };
  await hook(payload('Bash', { command: 'ls' }), { env });
  await hook(payload('Bash', { command: 'ls' }, { agent_id: 'a1', agent_type: 'Explore' }), { env });
  const job = { id: 'nightly', run: 'abc123' };
  expect(await app.receipts()).toMatchObject([
    { origin: 'subagent', job },
    { origin: 'cron', job },
  ]);

  await app.invoke('mandate.propose', { job: 'nightly' });
  await app.invoke('mandate.approve', { job: 'nightly', confine: false });
  const nextNight = (command: string, more = {}) =>
    hook(payload('Bash', { command }, { session_id: 'def456', ...more }), { env });
  const answers = await Promise.all([
    nextNight('ls'),
    nextNight('rm README.md'),
    nextNight('rm README.md', { agent_id: 'a2' }),
  ]);
  const offMandate = expect.stringMatching(/^deny: .*mandate/);
  expect(answers).toEqual(['passes', offMandate, offMandate]);
});

test('whatever goes wrong blocks the call', async () => {
  const { app, payload, hook, cardRaised } = await startGoverned();
  const ls = payload('Bash', { command: 'ls' });
  const byHand = async (COUNTERSIGN_BADGE?: string) =>
    (
      await runCli(['hook', 'claude-code'], {
        env: { ...app.env, COUNTERSIGN_BADGE },
        stdin: JSON.stringify(ls),
      })
    ).stdout;
  const answers = await Promise.all([
    hook('{"tool_name": '),
    hook(payload('Bash', 'ls')),
    hook(payload('Bash', {})),
    hook(ls, { edit: (line) => line.replace('hooks/hook', 'moved') }),
    byHand(),
    byHand('wrong'),
  ]);
  const expected = [
    /^exit 2.*not JSON/,
    /^deny.*tool_input/,
    /^deny.*no command/,
    /^exit 2/,
    /"deny".*no badge/,
    /"deny".*not valid/,
  ];
  expect(answers).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));

  const waiting = hook(payload('Bash', { command: 'git push' }));
  await cardRaised();
  await app.service.close();
  expect(await waiting).toMatch(/^deny|^exit 2/);
  expect(await hook(payload('Read', { file_path: 'README.md' }))).toMatch(/^exit 2: .*not running/);
});
