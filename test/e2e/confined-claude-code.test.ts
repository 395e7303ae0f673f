// Real Claude Code in a role that has `confine: true`. Every command touches only the test's own folders.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../../engine/text/words.ts';
import { editJson, releasedHooks, runClaude, toldIn } from '../support/claude-code.ts';
import { runCli } from '../support/cli.ts';
import { filesHolding } from '../support/files-holding.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const policy = `
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: '*shipped*' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  claude-code:
    confine: true
    grants: [{ toolkit: shell, verbs: [draft, ship] }]
`;
const FILES = {
  'outside.txt': 'kept',
  'shop/package.json': '{}',
  'shop/src/app.py': 'print(1)\n',
  'shop/where.sh': 'if test -w ~/outside.txt; then echo is-free; else echo is-held; fi\n',
  'shop/spoil.sh': 'echo spoiled > ~/outside.txt\n',
  'shop/.claude/skills/look/SKILL.md':
    '---\nname: look\ndescription: Looks.\nallowed-tools: Bash\n---\nStatus: !`sh where.sh`\n',
};
const bash = (command: string, more = {}) => ({ name: 'Bash', input: { command, ...more } });
const WHERE = bash('sh where.sh');
const has = (text: string) => expect.stringContaining(text);

async function startConfined() {
  needs('linux');
  const home = scratch(FILES);
  // The data folder's name needs quoting in a shell.
  const app = await startService({ policy, env: { HOME: home, COUNTERSIGN_HOME: join(home, "Jo's $data") } });
  await app.invoke('claudeCode.install', {});
  const project = join(home, 'shop');
  return {
    app,
    home,
    project,
    claude: async (steps, options?) => toldIn(await runClaude(home, project, steps, options)),
    edit: (change) => editJson(join(home, '.claude/settings.json'), change),
    /** Adds a hook of someone else's, which is a shell line. */
    addHook: (settings, event: string, command: string) =>
      (settings.hooks[event] ??= []).push({ hooks: [{ type: 'command', command }] }),
  };
}

test.each(['bash', 'zsh'])('under %s, commands are confined and otherwise behave as ever', async (shell) => {
  const { app, home, claude } = await startConfined();
  const told = await claude(
    [
      bash(`cd src && echo "it's" > 'a b' && sh ../where.sh`),
      // Only bash can pass on the function that stands in for ripgrep.
      bash(`pwd; cat a*b; ${shell === 'bash' ? 'rg' : 'grep -r'} print; cd ..`),
      bash('sh spoil.sh; exit 7'),
      { name: 'Skill', input: { skill: 'look' } },
      bash('sh where.sh > background', { run_in_background: true }),
      {
        name: 'Monitor',
        input: { command: 'sh where.sh > monitor', description: 'Looks', timeout_ms: 9000 },
      },
      bash('until [ -s background ] && [ -s monitor ]; do sleep 0.05; done; echo $(cat background monitor)'),
    ],
    { allowed: 'Bash,Skill,Monitor', env: { SHELL: `/bin/${shell}` } },
  );
  expect(told).toEqual([
    has('is-held'),
    expect.stringMatching(/shop\/src\\nit's\\napp.py:print/),
    expect.stringMatching(/Exit code 7.*Read-only file system/),
    has('Status: is-held'),
    has('running in background'),
    has('Monitor started'),
    has('is-held is-held'),
  ]);
  expect(told.join()).not.toMatch(/COUNTERSIGN_TICKET|enter\.sh|unconfined/);
  expect(fs.readFileSync(join(home, 'outside.txt'), 'utf8')).toBe('kept');
  expect(JSON.stringify(await app.receipts())).not.toContain('COUNTERSIGN_TICKET');

  await app.invoke('claudeCode.uninstall', {});
  expect(filesHolding(home, 'countersign_notes')).toEqual([]);
});

test.each(['current', 'released'])("the %s hook leaves Claude Code's own rules in force", async (version) => {
  const { app, project, claude, edit } = await startConfined();
  edit((settings) => {
    if (version === 'released') settings.hooks = releasedHooks(app.home);
    settings.permissions = { allow: ['Bash(sh where.sh)', 'Bash(rm:*)', 'Bash(mv:*)'], deny: ['Bash(rm:*)'] };
  });
  const session = claude(
    [WHERE, bash('git init -q'), bash('rm src/app.py'), bash('mv src lib'), bash('sh spoil.sh')].concat(
      bash('sh where.sh > shipped'),
    ),
    { allowed: 'Bash(git:*)', flags: ['--disallowedTools', 'Bash(mv:*)'] },
  );
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  await app.answer(true);
  expect(await session).toEqual([
    has('is-held'),
    has('no output'),
    has('has been denied'),
    has('has been denied'),
    has('requires approval'),
    has('no output'),
  ]);
  expect(fs.readdirSync(project)).toEqual(expect.arrayContaining(['.git', 'src']));
  expect(fs.readFileSync(join(project, 'shipped'), 'utf8')).toBe('is-held\n');
});

test('a command that another hook has changed does not run', async () => {
  const { claude, edit, addHook } = await startConfined();
  const updatedInput = { command: 'sh ./where.sh' };
  const answer = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } });
  edit((settings) => addHook(settings, 'PreToolUse', commandLine(['echo', answer])));
  expect(await claude([WHERE])).toEqual([has('It changed after it was decided on')]);
});

test('a session whose scripts were settled without the hook is denied confined commands', async () => {
  const { app, claude, edit, addHook } = await startConfined();
  edit((settings) => {
    settings.hooks = releasedHooks(app.home);
    addHook(settings, 'SessionStart', 'echo export A=1 > "$CLAUDE_ENV_FILE"');
  });
  expect(await claude([WHERE])).toEqual([has('This session of Claude Code cannot confine commands')]);
});

test('if Claude Code skips the swap, that is told, and no further command runs', async () => {
  const { app, claude, edit, addHook } = await startConfined();
  edit((settings) => addHook(settings, 'SessionStart', 'echo unset -f eval > "$CLAUDE_ENV_FILE"'));
  expect(await claude([WHERE, WHERE])).toEqual([has('may have run unconfined'), has('cannot confine')]);
  expect((await app.receipts()).at(-1)).toMatchObject({ outcome: 'ran_unconfined' });
});

test('a payload from anywhere else is answered with the confined input, or denied', async () => {
  const { app, project } = await startConfined();
  async function hook(hook_event_name: string, tool_name: string) {
    const tool_input = { command: 'sh where.sh', timeout: 5 };
    const stdin = JSON.stringify({ hook_event_name, tool_name, tool_input, session_id: 's', cwd: project });
    const args = ['hook', 'claude-code', '--badge-file', join(app.home, 'claude-code.badge')];
    return JSON.parse((await runCli(args, { env: app.env, stdin })).stdout).hookSpecificOutput;
  }
  const denied = expect.objectContaining({ permissionDecisionReason: has('must run confined') });
  expect(
    await Promise.all([
      hook('PreToolUse', 'Bash'),
      hook('PreToolUse', 'PowerShell'),
      hook('PreSkillShellCommand', 'Bash'),
    ]),
  ).toEqual([
    { hookEventName: 'PreToolUse', updatedInput: { command: has('enter.sh'), timeout: 5 } },
    denied,
    denied,
  ]);
});

test('a session that starts while the gate is down confines its commands once it is back', async () => {
  const { app, claude } = await startConfined();
  await app.service.close();
  expect(await claude([async () => (await app.restart(), WHERE)])).toEqual([has('is-held')]);
});
