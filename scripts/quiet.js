// Runs the steps that install and build, each as one line on standard error. Its log is shown only if it fails.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Returns what the program printed if it failed, and undefined if it succeeded. */
export function failureOf(program, args, options) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'countersign-log-'));
  const file = join(folder, 'log');
  // One file for both streams keeps their lines in order.
  const log = fs.openSync(file, 'a');
  try {
    const { status, error } = spawnSync(program, args, { ...options, stdio: ['ignore', log, log] });
    if (status === 0) return undefined;
    return [fs.readFileSync(file, 'utf8').trimEnd(), error?.message].filter(Boolean).join('\n');
  } finally {
    fs.closeSync(log);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Says `title`, then runs each `[program, ...args]`. At the first failure it prints that log and throws. */
export function runQuietly(title, commands, options) {
  console.error(`${title}…`);
  for (const [program, ...args] of commands) {
    const log = failureOf(program, args, options);
    if (log === undefined) continue;
    console.error(log);
    throw new Error(`${title} failed, at \`${[program, ...args].join(' ')}\`. Its log is above.`);
  }
}

/** Ends the script with an error's message alone, since a stack trace would bury the cause. */
export function exitWith(error) {
  console.error(`countersign: ${error.message}`);
  process.exit(1);
}
