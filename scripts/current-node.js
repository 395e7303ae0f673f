// A Node that is new enough to run the gate with no Electron, for the tests of a server.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { runQuietly } from './quiet.js';
import { cacheFolder } from './runtime.js';

const VERSION = '24';
const folder = join(cacheFolder, `node-${VERSION}`);
/** Written last, so that an interrupted install is never taken for a whole one. */
const finished = join(folder, 'finished');

function install() {
  fs.rmSync(folder, { recursive: true, force: true });
  const command = ['micromamba', 'create', '-y', '-p', folder, '-c', 'conda-forge', `nodejs=${VERSION}`];
  runQuietly(`Installing Node ${VERSION} for the tests`, [command]);
  fs.writeFileSync(finished, '');
}

/** The Node on PATH if it is new enough, or else conda-forge's. Undefined where there is neither. */
export function currentNode() {
  const script = 'process.versions.napi >= 10 && console.log(process.execPath)';
  const own = spawnSync('node', ['-e', script], { encoding: 'utf8' }).stdout?.trim();
  if (own) return own;
  if (spawnSync('micromamba', ['--version']).error) return undefined;
  if (!fs.existsSync(finished)) inTurn(folder, () => fs.existsSync(finished) || install());
  return join(folder, 'bin/node');
}
