// The notes and the script that reads them, in a shell that is started as Claude Code starts its own.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { quote } from '../../../engine/text/words.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { swapLine } from './swap-files.ts';
import { ClaudeShell } from './shell.ts';

const REFUSED = expect.stringMatching(/^126 Countersign did not run this command/);

function session(program: string) {
  needs('linux');
  const folder = scratch({
    '.claude/settings.json': '{}',
    'transcript.jsonl': '{"tool_use_id":"used before"}\n',
  });
  const transcript = join(folder, 'transcript.jsonl');
  const env = { PATH: process.env.PATH, HOME: folder, CLAUDE_PID: '7', CLAUDE_CODE_SESSION_ID: 's' };
  const shell = ClaudeShell.of(env, folder, 's')!;
  return {
    shell,
    transcript,
    leave: (toolUseId: string, original: string, isRequired = true) =>
      shell.leave({
        callId: toolUseId,
        original,
        replacement: `echo swapped ${toolUseId}`,
        isRequired,
        transcript,
        toolUseId,
      }),
    /** The exit code, and what was printed. */
    run(command: string, { before = ':', starts = 'eval' } = {}) {
      const script = `${before}\n${swapLine(folder)}: && 'eval' 'set_up=1' && ${starts} ${quote(command)}`;
      const { status, stdout, stderr } = spawnSync(program, ['-c', script], { env, encoding: 'utf8' });
      return `${status} ${stdout}${stderr}`.trim();
    },
  };
}

describe.each(['bash', 'zsh'])('in %s', (program) => {
  test('each note swaps its own command, once', () => {
    const { leave, run } = session(program);
    const command = `echo "it's" $set_up *\necho '$(true)'`;
    expect(run('echo plain $set_up')).toBe('0 plain 1');
    leave('a', command);
    leave('b', 'pwd');
    expect([run(command), run('pwd')]).toEqual(['0 swapped a', '0 swapped b']);
    expect(run('echo plain $set_up')).toBe('0 plain 1');
  });

  test('no other command runs while a confined one has neither started nor been turned down', () => {
    const { leave, run, transcript } = session(program);
    leave('watched', 'echo a', false);
    expect(run('echo other')).toBe('0 other');
    leave('used before', 'echo b');
    expect(['echo other', "'echo' b", 'pwd'].map((command) => run(command))).toEqual(Array(3).fill(REFUSED));
    fs.appendFileSync(transcript, '{"tool_use_id":"used before"}\n');
    expect(run('echo other')).toBe('0 other');
  });

  test('a shell in which the swap cannot work runs nothing', () => {
    const { leave, run } = session(program);
    leave('a', 'echo a');
    expect(run('echo a', { before: 'set -o noglob' })).toEqual(REFUSED);
    expect(run('echo a', { starts: 'builtin eval' })).toEqual(REFUSED);
    expect(run('echo a', { before: 'set -o noclobber -u' })).toBe('0 swapped a');
  });
});

test('bash in POSIX mode runs nothing', () => {
  const { leave, run } = session('bash');
  leave('a', 'echo original');
  expect(run('echo original', { before: 'set -o posix' })).not.toMatch(/^0|original/);
});
