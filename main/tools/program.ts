// Finds and runs local programs. Never through a shell.
import { execFile, type ExecFileException } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Json } from '../../engine/json.ts';
import type { RunResult } from '../../engine/ports.ts';
import { redactText } from '../../engine/text/redact.ts';
import { clip } from '../../engine/text/visible.ts';
import { allowedEnvironment } from '../../engine/tools/environment.ts';
import { hideSecrets } from '../../engine/tools/secrets.ts';
import type { Environment } from '../service/places.ts';

const MOST_OUTPUT_MIB = 4;
const LONGEST_ERROR = 2000;
const SECRET_VARIABLE = /(?:^|_)(?:PAT|KEY|TOKEN|SECRET|PASSWORD)(?:_|$)/i;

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

export interface ProgramCall {
  program: string;
  args: string[];
  env: Record<string, string>;
  seconds: number;
}

function readOutput(text: string): Json {
  try {
    return JSON.parse(text || '{}') as Json;
  } catch {
    return text;
  }
}

function readFailure(error: ExecFileException, said: string, { program, seconds }: ProgramCall): RunResult {
  if (typeof error.code === 'number') {
    // A failing exit does not prove that nothing was sent, so it releases no money.
    return {
      outcome: 'error',
      error: clip(redactText(said), LONGEST_ERROR) || `${program} exited with ${error.code}.`,
    };
  }
  if (error.syscall?.startsWith('spawn')) {
    return { outcome: 'not_run', refused: true, error: `${program} could not be started (${error.code}).` };
  }
  const cause = error.code
    ? `printed more than ${MOST_OUTPUT_MIB} MiB and was stopped`
    : error.killed
      ? `gave no answer in ${seconds} s and was stopped`
      : `was ended by ${error.signal}`;
  return { outcome: 'may_have_run', error: `${program} ${cause}.` };
}

export function runProgram(call: ProgramCall): Promise<RunResult> {
  const { program, args, env, seconds } = call;
  const secrets = Object.entries(env).flatMap(([name, value]) => (SECRET_VARIABLE.test(name) ? value : []));
  const options = {
    env,
    cwd: homeOf(env),
    timeout: Math.ceil(seconds * 1000),
    killSignal: 'SIGKILL',
    maxBuffer: MOST_OUTPUT_MIB * 2 ** 20,
    windowsHide: true,
  } as const;
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const [output = '', complaint] = [stdout, stderr].map((text) => hideSecrets(text.trim(), secrets));
      resolve(
        error ? readFailure(error, complaint || output, call) : { outcome: 'ok', result: readOutput(output) },
      );
    });
    // A program that asks a question gets the end of its input, and cannot hang on it.
    child.stdin?.on('error', () => {}).end();
  });
}
