// Brings a checkout's dependencies and build up to date. An installed package has no sources to check.
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { runQuietly } from './quiet.js';
import { root } from './runtime.js';

export const SOURCES = ['engine', 'floor', 'main', 'verifier', 'renderer', 'assets'];

const modified = (path) => fs.statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Does `work` if `isNeeded`, and only once however many commands start together. */
function ensure(subject, isNeeded, work) {
  if (isNeeded()) inTurn(join(root, subject), () => isNeeded() && work());
}

export function ensureInstalled() {
  const isBehind = () => modified('node_modules/.package-lock.json') < modified('package-lock.json');
  // No dependency needs its install script. On Windows, npm is a batch file, which only a shell can start.
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund';
  ensure('node_modules', isBehind, () =>
    runQuietly('Installing npm packages', [[command]], { cwd: root, shell: true }),
  );
}

function isStale() {
  const built = modified('dist/main/index.js');
  const hasChanged = (folder) =>
    modified(folder) > 0 &&
    fs
      .readdirSync(join(root, folder), { recursive: true })
      .some((name) => /(?<!\.test)\.\w+$/.test(name) && modified(join(folder, name)) > built);
  return (
    ['package-lock.json', 'scripts/build.js'].some((file) => modified(file) > built) ||
    SOURCES.some(hasChanged)
  );
}

export function ensureBuilt() {
  const build = () =>
    runQuietly('Building Countersign', [[process.execPath, 'scripts/build.js']], { cwd: root });
  if (modified('engine')) ensure('dist', isStale, build);
}
