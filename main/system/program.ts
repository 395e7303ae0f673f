// Finds local programs, and gives them their environment.
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '../../engine/errors.ts';
import { allowedEnvironment } from '../../engine/tools/environment.ts';
import type { Environment } from './paths.ts';

const START_FAILURES: Record<string, string> = {
  ENOENT: 'it is missing, or the interpreter that its first line names is',
  EACCES: 'permission to run it is denied',
  ENOEXEC: 'it is not a program that this system can run',
  ETXTBSY: 'its file is being written',
  E2BIG: 'its arguments are too long',
  EMFILE: 'the app has too many files open',
  EAGAIN: 'the system has too many processes',
};

export const homeOf = (env: Environment): string => env.HOME ?? homedir();

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program named by a bare word, an absolute path or a `~/` path. */
export function findProgram(name: string, env: Environment, extensions = ['.exe']): string | undefined {
  const path = name.startsWith('~/') ? join(homeOf(env), name.slice(2)) : name;
  // An app started from the desktop has a shorter PATH than a terminal has.
  const usual = [join(homeOf(env), '.local/bin'), '/opt/homebrew/bin', '/usr/local/bin'];
  const folders = [...(env.PATH ?? env.Path ?? '').split(delimiter), ...usual];
  const places = /[/\\]/.test(path) ? [path] : folders.map((folder) => join(folder, path));
  const spellings = (place: string): string[] =>
    process.platform === 'win32' && !/\.\w{3}$/.test(place) ? extensions.map((end) => place + end) : [place];
  return places.filter(isAbsolute).flatMap(spellings).find(isProgram);
}

/** The allowed variables. The program's folder joins PATH, since its interpreter is often beside it. */
export function environmentFor(
  program: string,
  env: Environment,
  extra: readonly string[],
): Record<string, string> {
  const allowed = allowedEnvironment(env, extra, process.platform);
  const key = 'Path' in allowed ? 'Path' : 'PATH';
  const folders = new Set([...(allowed[key]?.split(delimiter) ?? []), dirname(program)]);
  return { ...allowed, [key]: [...folders].join(delimiter) };
}

export function explainFailedStart(program: string, error: unknown): string {
  const cause = START_FAILURES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
  return `${program} could not be started: ${cause}.`;
}
