// Brings a checkout's dependencies and build up to date. An installed package has no sources to check.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { root } from './runtime.js';

const SOURCES = ['engine', 'main', 'verifier', 'renderer', 'assets'];

const modified = (path) => fs.statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function run(program, args, options) {
  // Standard output is kept clean for the command that the user asked for.
  const { status } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` failed.`);
}

/** Does `work` if `isNeeded`, and only once however many commands start together. */
function ensure(subject, isNeeded, work) {
  if (isNeeded()) inTurn(join(root, subject), () => isNeeded() && work());
}

export function ensureInstalled() {
  const isBehind = () => modified('node_modules/.package-lock.json') < modified('package-lock.json');
  ensure('node_modules', isBehind, () =>
    run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' }),
  );
}

function isStale() {
  const built = modified('dist/main/index.js');
  const hasChanged = (folder) =>
    modified(folder) > 0 &&
    fs
      .readdirSync(join(root, folder), { recursive: true })
      .some((name) => /(?<!\.test)\.\w+$/.test(name) && modified(join(folder, name)) > built);
  return SOURCES.some(hasChanged);
}

export function ensureBuilt() {
  if (modified('engine')) ensure('dist', isStale, () => run(process.execPath, ['scripts/build.js']));
}
