import { expect, test } from 'vitest';
import { claudeCodeAdapter } from './adapter.ts';

const { translate } = claudeCodeAdapter({});

test.each([
  ['Bash', { command: 'ls', run_in_background: true }, 'terminal', { command: 'ls', background: true }],
  [
    'PowerShell',
    { command: "echo 'a'" },
    'terminal',
    { command: String.raw`pwsh -Command 'echo '\''a'\'''` },
  ],
  [
    'Monitor',
    { ws: { url: 'wss://a.test' } },
    'web_extract',
    { url: 'wss://a.test', urls: ['wss://a.test'] },
  ],
  ['Write', { file_path: '/a', content: 'x' }, 'write_file', { path: '/a', content: 'x' }],
  ['Edit', { file_path: '/a', mode: 'patch' }, 'patch', { path: '/a', mode: 'replace' }],
  [
    'NotebookEdit',
    { notebook_path: '/a', new_source: 'x' },
    'patch',
    { path: '/a', new_string: 'x', mode: 'replace' },
  ],
  [
    'Grep',
    { pattern: 'x', glob: '*.ts' },
    'search_files',
    { pattern: 'x', file_glob: '*.ts', target: 'content', hidden: true },
  ],
  ['Task', { prompt: 'Go' }, 'delegate_task', { goal: 'Go' }],
])('%s %j is %s', (name, given, tool, input) =>
  expect(translate(name, given)).toEqual({ tool, input, action: expect.anything() }),
);

test.each([
  [{ pattern: '**/*.ts' }, '.'],
  [{ pattern: 'a.ts', path: '/w' }, '/w'],
  [{ pattern: '../b/*.ts', path: '/w' }, '/w/../b'],
  [{ pattern: '/etc/*.conf', path: '/w' }, '/etc'],
  [{ pattern: '/*' }, '/'],
  [{ pattern: '*/../../x' }, '/'],
  [{ pattern: '{a,/etc}/*' }, '/'],
])('the glob %j searches %s', (given, path) => expect(translate('Glob', given).input.path).toBe(path));

test('an input that cannot be judged is denied', () => {
  expect(translate('Bash', { command: ['ls'] }).code).toBe('invalid_input');
  expect(translate('Write', { file_path: '/a', path: '/b' }).code).toBe('invalid_input');
});

test.each([
  ['Artifact', { file_path: 'a.html' }, 'ship'],
  ['Artifact', { action: 'delete_asset' }, 'ship'],
  ['Artifact', { action: ['list'] }, 'ship'],
  ['Artifact', { action: 'list' }, undefined],
  ['RemoteTrigger', { action: 'create_webhook_trigger' }, 'ship'],
  ['RemoteTrigger', { action: 'get_run_log' }, undefined],
  ['Projects', { method: 'project_write' }, 'ship'],
  ['Projects', { method: 'project_read' }, undefined],
  ['Agent', { prompt: 'Go', isolation: 'remote' }, 'ship'],
  ['Agent', { prompt: 'Go', isolation: 'worktree' }, undefined],
])('%s %j brings the verb %s', (name, given, verb) =>
  expect(translate(name, given)?.defaults?.verb).toBe(verb),
);

test('other tools keep their own name', () => {
  expect(translate('mcp__github__create_issue', {})).toBeUndefined();
});

test("an action is read from Claude Code's own inputs, not from those that only Hermes has", () => {
  expect(translate('Bash', { command: 'cd a', workdir: '/b', background: true }).action).toEqual({
    kind: 'shell',
    command: 'cd a',
    background: false,
  });
  expect(translate('Grep', { pattern: 'x', file_glob: '*.md' }).action).toMatchObject({ glob: undefined });
});
