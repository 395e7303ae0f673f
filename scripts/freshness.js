// Brings a checkout's dependencies and build up to date. An installed package has no sources to check.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { root } from './runtime.js';

const SOURCES = ['engine', 'main', 'verifier', 'renderer', 'assets'];

const modified = (path) => fs.statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(program, args, options) {
  // Standard output is kept clean for the command that the user asked for.
  const { status } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` failed.`);
}

export function ensureInstalled() {
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
    run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' });
  }
}

export function ensureBuilt() {
  if (!modified('engine')) return;
  const built = modified('dist/main/index.js');
  const hasChanged = (folder) =>
    modified(folder) > 0 &&
    fs
      .readdirSync(join(root, folder), { recursive: true })
      .some((name) => /(?<!\.test)\.\w+$/.test(name) && modified(join(folder, name)) > built);
  if (SOURCES.some(hasChanged)) run(process.execPath, ['scripts/build.js']);
}
