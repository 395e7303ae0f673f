// Packages the app into release/. Arguments go to electron-builder: `npm run package -- --linux dir tar.gz`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ensureBuilt } from './freshness.js';
import './install.js';
import { electronProgram, root } from './runtime.js';
import { ensurePackages } from './system-packages.js';

const require = createRequire(import.meta.url);

/** Where Electron's download was out of reach, so are electron-builder's: it is given what is here instead. */
function offlineSettings() {
  if (process.platform !== 'linux') return undefined;
  const folder = dirname(electronProgram());
  if (folder === join(dirname(require.resolve('electron/package.json')), 'dist')) return undefined;
  ensurePackages(['p7zip-full'], 'packaging without the internet');
  const version = fs.readFileSync(join(folder, 'version'), 'utf8').trim();
  return {
    args: [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`],
    targets: ['--linux', 'dir', 'tar.gz'],
    env: { ELECTRON_BUILDER_7ZIP_PATH: '/usr/bin/7za' },
  };
}

ensureBuilt();
const { args = [], targets = [], env = {} } = offlineSettings() ?? {};
const given = process.argv.slice(2);
const { status } = spawnSync(
  process.execPath,
  [require.resolve('electron-builder/cli.js'), ...(given.length ? given : targets), ...args],
  {
    cwd: root,
    stdio: 'inherit',
    // Fuses are flipped in place, which through a hard link would change the installed Electron too.
    env: { ...process.env, ...env, USE_HARD_LINKS: 'false' },
  },
);
process.exit(status ?? 1);
