// Runs Hermes's own command line.
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { Environment } from '../../system/paths.ts';
import { homeOf } from '../../system/program.ts';
import { hermesRoot, type HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';
import { hermesCommand } from './program.ts';

const TIMEOUT = 3 * MINUTE;
const MOST_OUTPUT = 64 * 2 ** 20;
const DETACHED_LOG = 'logs/countersign-restart.log';
/** Hermes starts agents, and they must not inherit the app's secrets or its way of running Node. */
const APP_ONLY = /^(ARCADE_API_KEY|COUNTERSIGN_(BADGE|LIFELINE)|ELECTRON_RUN_AS_NODE)$/;

function environmentFor(env: Environment): Environment {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !APP_ONLY.test(name)));
  return { ...inherited, HERMES_HOME: hermesRoot(env), NO_COLOR: '1' };
}

export function lastLinesOf(output: string): string {
  const lines = output.trim().split(/\s*\n\s*/);
  return redactText(lines.slice(-3).join(' '));
}

/** Resolves to what Hermes printed. A failure is a `Refusal` that quotes the end of its output. */
export function runHermes(env: Environment, args: string[], profile = 'default'): Promise<string> {
  return new Promise((resolve, reject) => {
    const [program, ...leading] = hermesCommand(env);
    const options = { env: environmentFor(env), timeout: TIMEOUT, maxBuffer: MOST_OUTPUT, windowsHide: true };
    execFile(program, [...leading, '-p', profile, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause = error.killed
        ? `took over ${TIMEOUT / SECOND} seconds.`
        : `failed: ${lastLinesOf(stderr.trim() || stdout.trim() || error.message)}`;
      reject(new Refusal('hermes_failed', `\`hermes ${args.slice(0, 2).join(' ')}\` ${cause}`));
    }).stdin?.end();
  });
}

/** `hermes kanban` and `hermes cron` exit with 0 when they fail, so only `sign` in their output shows success. */
export async function runAndConfirm(env: Environment, args: string[], sign: RegExp, profile?: string) {
  const output = await runHermes(env, args, profile);
  if (sign.test(output)) return output;
  const said = clip(redactText(output.trim()), 300);
  throw new Refusal('hermes_failed', `\`hermes ${args[0]}\` did not do it. ${said}`.trim());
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
    cwd: homeOf(env),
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
