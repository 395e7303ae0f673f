import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const APP_VERSION: string = manifest.version;

export type Environment = Record<string, string | undefined>;

export function dataFolder(env: Environment): string {
  if (env.COUNTERSIGN_HOME) return resolve(env.COUNTERSIGN_HOME);
  const home = env.HOME ?? homedir();
  if (process.platform === 'darwin') return join(home, 'Library/Application Support/Countersign');
  if (process.platform === 'win32') return join(env.APPDATA ?? join(home, 'AppData/Roaming'), 'Countersign');
  return join(env.XDG_DATA_HOME || join(home, '.local/share'), 'countersign');
}

function findAppRoot(folder: string): string {
  const isRoot = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return isRoot ? folder : findAppRoot(dirname(folder));
}

const appRoot = findAppRoot(import.meta.dirname);

/** A file that ships with the app, under `policies/`, `plugin/`, `assets/` or `dist/`. */
export function bundledPath(...parts: string[]): string {
  // Python and the notification server cannot read an asar archive, so all but the code is unpacked beside it.
  const isCode = parts[0]?.startsWith('dist');
  return join(isCode ? appRoot : appRoot.replace(/\.asar$/, '.asar.unpacked'), ...parts);
}

/** What the data folder holds. The store has a folder of its own, so that its writes wake no file watcher. */
export function filesIn(home: string) {
  return {
    policy: join(home, 'policy.yaml'),
    endpoint: join(home, 'endpoint.json'),
    proof: join(home, 'endpoint.proof'),
    cliToken: join(home, 'cli.token'),
    secrets: join(home, 'secrets'),
    pairedGates: join(home, 'desktop', 'gates.json'),
    store: join(home, 'store', 'countersign.db'),
    head: join(home, 'store', 'receipts.head'),
    lock: join(home, 'store', 'lock'),
  };
}
