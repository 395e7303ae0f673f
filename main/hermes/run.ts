// Runs Hermes's own command line.
import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Refusal } from '../../engine/errors.ts';
import { redactText } from '../../engine/text/redact.ts';
import type { Environment } from '../service/places.ts';
import { hermesRoot } from './home.ts';

const TIMEOUT_MS = 180_000;
/** Hermes starts agents, and they must not inherit the app's secrets or its way of running Node. */
const APP_ONLY = /^(ARCADE_API_KEY|COUNTERSIGN_(BADGE|LIFELINE)|ELECTRON_RUN_AS_NODE)$/;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** An app started at login has a short PATH, so the installer's usual places are searched too. */
export function hermesProgram(env: Environment): string | undefined {
  const isWindows = process.platform === 'win32';
  const folders = [
    ...(env.PATH ?? '').split(delimiter).filter(Boolean),
    join(env.HOME ?? homedir(), '.local/bin'),
    join(hermesRoot(env), 'hermes-agent/venv', isWindows ? 'Scripts' : 'bin'),
    ...(process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : []),
  ];
  const candidates = folders.map((folder) => join(folder, isWindows ? 'hermes.exe' : 'hermes'));
  return (env.HERMES_BIN ? [env.HERMES_BIN, ...candidates] : candidates).find(isProgram);
}

/** Resolves to what Hermes printed. A failure is a `Refusal` that quotes Hermes's last words. */
export function runHermes(env: Environment, args: string[], profile = 'default'): Promise<string> {
  return new Promise((resolve, reject) => {
    const program = hermesProgram(env);
    if (!program) {
      throw new Refusal('no_hermes', 'The `hermes` program was not found. Put it on PATH or set HERMES_BIN.');
    }
    const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !APP_ONLY.test(name)));
    const options = {
      env: { ...inherited, HERMES_HOME: hermesRoot(env), NO_COLOR: '1' },
      timeout: TIMEOUT_MS,
      maxBuffer: 64 * 1024 * 1024,
      windowsHide: true,
    };
    const child = execFile(program, ['-p', profile, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const lastWords = (stderr.trim() || stdout.trim() || error.message).split('\n').slice(-3).join(' ');
      const cause = error.killed
        ? `took over ${TIMEOUT_MS / 1000} seconds.`
        : `failed: ${redactText(lastWords)}`;
      reject(new Refusal('hermes_failed', `\`hermes ${args.slice(0, 2).join(' ')}\` ${cause}`));
    });
    child.stdin?.end();
  });
}
