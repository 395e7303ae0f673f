// Checks the GitHub workflows with actionlint: the one on PATH, or else conda-forge's, which is cached.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { exitWith, runQuietly } from './quiet.js';
import { cacheFolder, root } from './runtime.js';

const VERSION = '1.7.12';
const folder = join(cacheFolder, `actionlint-${VERSION}`);
const cached = join(folder, 'bin', process.platform === 'win32' ? 'actionlint.exe' : 'actionlint');

const isOnPath = (program) => !spawnSync(program, ['--version']).error;

function install() {
  const create = ['micromamba', 'create', '-y', '-p', folder, '-c', 'conda-forge', `actionlint=${VERSION}`];
  runQuietly('Installing actionlint', [create]);
}

function findActionlint() {
  if (isOnPath('actionlint')) return 'actionlint';
  inTurn(folder, () => !fs.existsSync(cached) && isOnPath('micromamba') && install());
  return fs.existsSync(cached) ? cached : undefined;
}

process.on('uncaughtException', exitWith);
const program = findActionlint();
if (program) {
  // Named one by one, because by itself actionlint finds them only in a git repository.
  const workflows = join(root, '.github/workflows');
  const files = fs.readdirSync(workflows).map((name) => join(workflows, name));
  process.exit(spawnSync(program, files, { stdio: 'inherit' }).status ?? 1);
}
console.log('Skipped: the workflows were not checked, since neither actionlint nor micromamba is installed.');
