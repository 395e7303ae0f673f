import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { hermesCommand, hermesRelease } from './program.ts';

const PROGRAM = process.platform === 'win32' ? 'hermes.exe' : 'hermes';

function hermesWith(files: Record<string, string>, program?: string) {
  const root = scratch(files);
  for (const name of Object.keys(files)) fs.chmodSync(join(root, name), 0o755);
  return { HOME: root, HERMES_HOME: root, HERMES_BIN: program && join(root, program) };
}

test("finds the launcher in Hermes's own bin folder", () => {
  const env = hermesWith({ [`bin/${PROGRAM}`]: '' });
  expect(hermesCommand(env)).toEqual([join(env.HERMES_HOME, 'bin', PROGRAM)]);
});

test("runs the Python that Hermes's batch file names, and no other batch file", () => {
  const code = "import base64; exec(base64.b64decode('cGFzcw=='))";
  // Python on Windows doubles the carriage returns as it writes the file.
  const launcher = `@echo off\r\r\n"C:\\My Tools\\python.exe" -I -c "${code}" %*\r\r\n`;
  expect(hermesCommand(hermesWith({ 'hermes.cmd': launcher }, 'hermes.cmd'))).toEqual([
    'C:\\My Tools\\python.exe',
    '-I',
    '-c',
    code,
  ]);
  expect(() => hermesCommand(hermesWith({ 'hermes.cmd': 'other %*' }, 'hermes.cmd'))).toThrow('own launcher');
});

test.each([
  ['0.19', ['venv/lib/python3.11/site-packages/hermes_agent-0.19.0.dist-info/METADATA']],
  ['later', ['venv/Lib/site-packages/hermes_agent-0.22.2.dist-info/METADATA']],
  ['0.19', ['hermes-agent/venv/lib/python3.12/site-packages/hermes_agent-0.19.1.dist-info/METADATA']],
  [
    'later',
    ['installs/a', 'hermes-agent/venv/lib/python3.12/site-packages/hermes_agent-0.19.1.dist-info/METADATA'],
  ],
  [undefined, []],
])('the release is %s with %j', (release, names) => {
  const files = Object.fromEntries([...names, 'venv/bin/hermes'].map((name) => [name, '']));
  expect(hermesRelease(hermesWith(files, 'venv/bin/hermes'))).toBe(release);
});
