// Real Hermes in a role that has `confine: true`. Every command touches only the test's own folders.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/everyday-home.ts';
import { pythonBin } from '../../scripts/python-env.js';
import { confinedHost } from '../support/confined.ts';
import { call, startHermes, terminal } from '../support/hermes.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const policy = `
rules:
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  default:
    confine: true
    grants: [{ toolkit: shell, verbs: [draft] }]
`;
const FILES = {
  'outside.txt': 'kept',
  'work/package.json': '{}',
  'work/src/app.py': '',
  'work/where.sh': 'if test -w ~/outside.txt; then echo is-free; else echo is-held; fi\n',
  'work/spoil.sh': 'echo spoiled > ~/outside.txt\n',
  'work/ask.sh': 'test -t 0 && read name && echo "hello $name" && sh where.sh\n',
};
const has = (text: string) => expect.stringContaining(text);

/** A call about the process that was started last. */
const onProcess =
  (action: string, more = {}) =>
  (told: string[]) =>
    call('process', {
      action,
      session_id: told
        .join()
        .match(/proc_\w+/g)!
        .at(-1),
      ...more,
    });

test("commands are confined, and Hermes's own checks and notes go by the agent's text", async () => {
  needs('linux');
  const hermes = await startHermes({
    // Nobody answers Hermes's own prompt.
    config: {
      approvals: { mode: 'manual', timeout: 1 },
      command_allowlist: ['world/other-writable permissions'],
    },
    env: { SUDO_PASSWORD: 'fixture-password' },
  });
  onTestFinished(() => hermes.stop());
  writeFiles(hermes.env.HOME, FILES);
  const app = await startService({ policy, profiles: [], env: hermes.env });
  await app.invoke('hermes.install', {});

  const steps = {
    moves: terminal('cd src && export GREETING=hi && sh ../where.sh'),
    remembers: terminal('echo "$GREETING from $PWD"; cd ..'),
    refused: terminal('sh spoil.sh; exit 7'),
    explained: terminal('grep absent src/app.py'),
    dangerous: terminal('rm -r src'),
    allowlisted: terminal('chmod 777 src/app.py && sh where.sh'),
    ampersand: terminal('sleep 1 &'),
    // Hermes takes the word for a command, and would put the password on standard input.
    password: terminal("cat - /dev/fd/5 5<&0 <<'END'\nsudo true\nEND"),
    overdue: call('terminal', { command: 'echo begun; sleep 60', timeout: 1 }),
    started: call('terminal', { command: 'sh where.sh; exit 3', background: true }),
    ended: onProcess('wait'),
    onTerminal: call('terminal', { command: 'sh ask.sh', background: true, pty: true }),
    typed: onProcess('submit', { data: 'Ada' }),
    answered: onProcess('wait'),
    nested: call('execute_code', {
      code: 'from hermes_tools import terminal\nprint(terminal("sh where.sh"))',
    }),
  };
  const { told, transcript } = await hermes.chat(Object.values(steps));

  expect(Object.fromEntries(Object.keys(steps).map((name, index) => [name, told[index]]))).toMatchObject({
    moves: has('is-held'),
    remembers: has(`hi from ${hermes.workdir}/src`),
    refused: expect.stringMatching(/Read-only file system.*"exit_code": 7/),
    explained: has('No matches found'),
    dangerous: has('BLOCKED'),
    allowlisted: has('is-held'),
    ampersand: has('background=true'),
    password: has('"output": "sudo true"'),
    overdue: expect.stringMatching(/begun.*"exit_code": 124/),
    ended: expect.stringMatching(/"command": "sh where.sh; exit 3", "exit_code": 3.*is-held/),
    answered: expect.stringMatching(/hello Ada.*is-held/),
    nested: has('is-held'),
  });
  expect(transcript).not.toMatch(/COUNTERSIGN_TICKET|enter\.sh|fixture-password/);
  expect(fs.readFileSync(join(hermes.env.HOME, 'outside.txt'), 'utf8')).toBe('kept');
  expect(JSON.stringify(await app.receipts())).not.toContain('COUNTERSIGN_TICKET');
});

test("the gate's command, used as it is, neither hides a danger from Hermes's detector nor adds one", async () => {
  const { ask } = await confinedHost({ policy });
  const commands = ['git status', 'make test', 'rm -r src', 'chmod 777 src/app.py', 'ls; rm -r src'];
  const wrapped = await Promise.all(commands.map(async (command) => (await ask(command)).run_input.command));
  const script = `import json, sys
from tools.approval import detect_dangerous_command
print(json.dumps([detect_dangerous_command(command)[1] for command in sys.argv[1:]]))`;
  const env = { HOME: scratch() };
  const printed = execFileSync(join(pythonBin(), 'python'), ['-c', script, ...commands, ...wrapped], { env });
  const found: unknown[] = JSON.parse(String(printed));
  expect(found.slice(commands.length)).toEqual(found.slice(0, commands.length));
  expect(found.filter(Boolean)).toHaveLength(6);
});
