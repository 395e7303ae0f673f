// The files through which the hook reaches Claude Code's shell. The hook writes them, and uninstalling removes them.
import fs from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../../../engine/text/words.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { claudeFolder } from './folders.ts';

/** It has a folder of scripts for each session, which Claude Code runs before each of that session's commands. */
export const sessionScriptsFolder = (env: Environment): string => join(claudeFolder(env), 'session-env');

/** It has a folder of notes for each Claude Code process that has had a command to swap, named by the process's id. */
export const swapsFolder = (home: string): string => join(home, 'claude-code-swaps');

export const SWAP_SCRIPT = 'swap.sh';

/** The folder of notes, as a word for a shell that Claude Code has started. */
const notesWord = (home: string): string => `${commandLine([swapsFolder(home)])}/"\${CLAUDE_PID:-0}"`;

/** What a session's scripts must hold. It does nothing until that session has a command to swap. */
export function swapLine(home: string): string {
  const script = `"$countersign_notes/${SWAP_SCRIPT}"`;
  return `countersign_notes=${notesWord(home)}; [ ! -e ${script} ] || . ${script} || exit 126\n`;
}

/** The paths of what a folder holds, or none if it cannot be read. */
export const pathsIn = (folder: string): string[] =>
  (orUndefined(() => fs.readdirSync(folder)) ?? []).map((name) => join(folder, name));

export const holdsSwapLine = (script: string, home: string): boolean =>
  orUndefined(
    () => fs.statSync(script).isFile() && fs.readFileSync(script, 'utf8').includes(swapLine(home)),
  ) ?? false;

export function removeSwaps(env: Environment, home: string): void {
  fs.rmSync(swapsFolder(home), { recursive: true, force: true });
  const scripts = pathsIn(sessionScriptsFolder(env)).flatMap(pathsIn);
  for (const script of scripts.filter((path) => holdsSwapLine(path, home))) {
    const rest = fs.readFileSync(script, 'utf8').replaceAll(swapLine(home), '');
    if (rest.trim()) fs.writeFileSync(script, rest);
    else fs.rmSync(script);
  }
}
