// Runs Hermes's own command line.
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { Environment } from '../../system/paths.ts';
import { hermesRoot, type HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';
import { hermesCommand } from './program.ts';

const TIMEOUT_MS = 180_000;
const DETACHED_LOG = 'logs/countersign-restart.log';
/** Hermes starts agents, and they must not inherit the app's secrets or its way of running Node. */
const APP_ONLY = /^(ARCADE_API_KEY|COUNTERSIGN_(BADGE|LIFELINE)|ELECTRON_RUN_AS_NODE)$/;

function environmentFor(env: Environment): Environment {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !APP_ONLY.test(name)));
  return { ...inherited, HERMES_HOME: hermesRoot(env), NO_COLOR: '1' };
}

export const lastWordsOf = (output: string): string =>
  redactText(
    output
      .trim()
      .split(/\s*\n\s*/)
      .slice(-3)
      .join(' '),
  );

/** Resolves to what Hermes printed. A failure is a `Refusal` that quotes Hermes's last words. */
export function runHermes(env: Environment, args: string[], profile = 'default'): Promise<string> {
  return new Promise((resolve, reject) => {
    const [program, ...leading] = hermesCommand(env);
    const options = {
      env: environmentFor(env),
      timeout: TIMEOUT_MS,
      maxBuffer: 64 * 1024 * 1024,
      windowsHide: true,
    };
    const child = execFile(
      program,
      [...leading, '-p', profile, ...args],
      options,
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const cause = error.killed
          ? `took over ${TIMEOUT_MS / 1000} seconds.`
          : `failed: ${lastWordsOf(stderr.trim() || stdout.trim() || error.message)}`;
        reject(new Refusal('hermes_failed', `\`hermes ${args.slice(0, 2).join(' ')}\` ${cause}`));
      },
    );
    child.stdin?.end();
  });
}

interface DetachedCommand {
  /** Undefined while it runs. */
  outcome?: 'succeeded' | 'failed';
  output(): string;
}

/** Starts a command that may outlive the app. What it prints goes to a log in the profile. */
export function startDetached(env: Environment, args: string[], profile: HermesProfile): DetachedCommand {
  const [program, ...leading] = hermesCommand(env);
  const logFile = join(profile.home, DETACHED_LOG);
  fs.mkdirSync(dirname(logFile), { recursive: true });
  // The file is made anew, so that a link left in its place is not followed.
  fs.rmSync(logFile, { force: true });
  const log = fs.openSync(logFile, 'ax', 0o600);
  const child = spawn(program, [...leading, '-p', profile.name, ...args], {
    cwd: env.HOME ?? homedir(),
    env: environmentFor(env),
    detached: true,
    stdio: ['ignore', log, log],
    windowsHide: true,
  });
  fs.closeSync(log);
  const command: DetachedCommand = { output: () => readProfileFile(profile, DETACHED_LOG) ?? '' };
  child.once('error', ({ message }) => Object.assign(command, { outcome: 'failed', output: () => message }));
  child.once('exit', (code) => (command.outcome = code === 0 ? 'succeeded' : 'failed'));
  child.unref();
  return command;
}
