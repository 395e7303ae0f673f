import { writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { jsonLines, parseLines } from '../../../../test/support/cli.ts';
import { scratch } from '../../../../test/support/scratch.ts';
import { startService } from '../../../../test/support/service.ts';
import { addMandateFileCommands } from './files.ts';
import { ShellCommand, type LocalShell } from '../shell.ts';

afterEach(() => void vi.restoreAllMocks());

async function mandate(cwd: string, args: string[], calls: unknown[] = []) {
  const printed: string[] = [];
  const shell = {
    local: true,
    env: { HOME: cwd },
    cwd,
    exitCode: 0,
    invoke: (await startService({ env: { HOME: cwd } })).invoke,
    print: (text) => void printed.push(text),
  } as LocalShell;
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(
    Readable.from([jsonLines(calls)]) as typeof process.stdin,
  );
  const errors = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const program = new ShellCommand(shell);
  addMandateFileCommands(program, shell);
  await program.parseAsync(args, { from: 'user' });
  return { output: printed.join('\n'), errors: errors.mock.calls.join('\n'), exitCode: shell.exitCode };
}

const write = (run: number | string, path: string) => ({
  run,
  tool: 'write_file',
  input: { path, content: '' },
});

test('learns a file, and checks each run against it with its own folder and budget', async () => {
  const folder = scratch({ 'app/.env': '', 'app/old/a': '' });
  const seen = [write(1, 'reports/a.md'), { run: 1, tool: 'read_file', input: { path: '.env' } }];
  const learned = await mandate(folder, ['learn', '--workdir', 'app', '--prompt', 'Read notes/.'], seen);
  expect(learned.output).toContain('"notes/**"  # from the prompt');
  expect(learned.errors).toMatch(/fewer than 3 runs[^]*not learned.*\.env/);
  writeFileSync(`${folder}/mandate.yaml`, learned.output, 'utf16le');

  const calls = [
    { run: 'moved', tool: 'terminal', input: { command: 'cd old' } },
    ...['a', 'b', 'c'].map((name) => write('busy', `reports/${name}.md`)),
    write('moved', 'reports/a.md'),
    write('fresh', 'reports/c.md'),
  ];
  const checked = await mandate(folder, ['check', 'mandate.yaml'], calls);
  const answers = parseLines(checked.output);
  expect(answers.map(({ allowed }) => allowed)).toEqual([true, true, true, false, false, true]);
  expect(answers.flatMap(({ violations }) => violations.map(({ cause }) => cause))).toEqual([
    'budget',
    'write old/reports/a.md',
  ]);
  expect(checked.exitCode).toBe(0);
});

test('names the cause of bad input', async () => {
  const folder = scratch({ 'good.yaml': 'mandate: 1', 'bad.yaml': 'mandate: 1\ntool: []' });
  await expect(mandate(folder, ['learn', '--workdir', 'gone'])).rejects.toThrow('gone is not a folder');
  await expect(mandate(folder, ['learn', '--workdir', '.'])).rejects.toThrow('nothing to learn from');
  await expect(mandate(folder, ['check', 'bad.yaml'])).rejects.toThrow('bad.yaml:2: Unknown key "tool"');
  const { output, exitCode } = await mandate(
    folder,
    ['check', 'good.yaml'],
    [{ input: {} }, { tool: 'mandate_status' }],
  );
  expect(parseLines(output)).toMatchObject([
    { allowed: false, error: { message: expect.stringContaining('Line 1') } },
    { allowed: true },
  ]);
  expect(exitCode).toBe(2);
});
