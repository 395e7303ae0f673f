// The script that an installed hook runs. It is a copy in the data folder, where no agent can reach it and
// the app's moving does not break it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import { commandLine, splitWords } from '../../../engine/text/words.ts';
import { HOOK_HOSTS, type HookHost } from '../../protocol/hooks.ts';
import { replaceFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

const BASH = '/bin/bash';
const FOUNDERS_OPTION = /^--(?:job|wait)(=|$)/;

/** What the hook is run for. Only a failure to `ask` blocks anything. */
export type HookMode = 'ask' | 'report' | 'start';

export const CAN_RUN_SCRIPT = process.platform !== 'win32' && existsSync(BASH);
export const scriptOf = (home: string): string => join(home, 'hooks', 'hook');

export function requireScript(host: HookHost): void {
  if (!CAN_RUN_SCRIPT)
    throw new Refusal('install_failed', `${HOOK_HOSTS[host].title}'s hook needs ${BASH}, which is not here.`);
}

export function writeIfChanged(path: string, content: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== content) replaceFile(path, content);
}

export function writeHookScript(home: string): void {
  if (CAN_RUN_SCRIPT)
    writeIfChanged(scriptOf(home), readFileSync(bundledPath('assets/hooks/hook.sh'), 'utf8'));
}

/** With `-p`, bash takes no start-up file, function or option from its environment. */
export const scriptWords = (home: string, host: HookHost): string[] => [BASH, '-p', scriptOf(home), host];

/**
 * A host runs the tool when its hook is missing or killed, so the asking line turns every failure into a block with a
 * reason. The others never fail, because Gemini CLI would hide the tool's result, or have the model answer again for ever.
 */
export function scriptLine(home: string, host: HookHost, mode: HookMode, options: string[]): string {
  const line = commandLine([
    ...scriptWords(home, host),
    ...(mode === 'ask' ? [] : [`--${mode}`]),
    ...options,
  ]);
  return mode === 'ask' ? `${line} || { echo Blocked by Countersign. >&2; exit 2; }` : `${line} || true`;
}

/** Whether a command starts the script or `countersign hook`, of any installation. */
export const isHookOf = (host: HookHost, command: string): boolean =>
  new RegExp(String.raw`\bhook'? ${host}\b`).test(command);

/** Parts a hook's words into `--job` and `--wait`, which the founder may add, and the rest. */
export function splitOptions(words: string[]): { options: string[]; rest: string[] } {
  const { options = [], rest = [] } = Object.groupBy(words, (word, index) => {
    const isValue = FOUNDERS_OPTION.exec(words[index - 1] ?? '')?.[1] === '';
    return isValue || FOUNDERS_OPTION.test(word) ? 'options' : 'rest';
  });
  return { options, rest };
}

export const wordsOf = (line: string): string[] => splitWords(line, 'typed') ?? [];
