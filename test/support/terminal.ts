import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { commandLine } from '../../engine/text/words.ts';
import { needs } from './needs.ts';

/** Runs a program on a terminal of its own, until the running test ends. */
export function inTerminal(words: string[], env: Record<string, string | undefined>) {
  needs('linux');
  const child = spawn('script', ['-qec', `stty cols 200; exec ${commandLine(words)}`, '/dev/null'], { env });
  const closed = once(child, 'close');
  onTestFinished(() => void child.kill('SIGKILL'));
  let [screen, read] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text.replaceAll('\r', '')));
  return {
    /** Waits for `prompt` to appear after the last one, and types a line. */
    async answer(prompt: string | RegExp, line: string) {
      await expect.poll(() => screen.slice(read)).toMatch(prompt);
      read = screen.length;
      child.stdin.write(`${line}\r`);
    },
    ended: async () => ({ code: (await closed)[0], screen }),
  };
}
