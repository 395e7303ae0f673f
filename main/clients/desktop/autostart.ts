// Start at login on Linux, where Electron has no call for it: a file in the XDG autostart folder.
import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataFolder, type Environment } from '../../system/paths.ts';
import { writeDesktopEntry } from './desktop-entry.ts';

export function setAutostart(wanted: boolean, command: string[], icon: string, env: Environment): void {
  // Each data folder has an entry of its own, so that one never switches off another.
  const suffix = env.COUNTERSIGN_HOME ? `-${hash('sha256', dataFolder(env)).slice(0, 8)}` : '';
  const configFolder = env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), '.config');
  const file = join(configFolder, 'autostart', `countersign${suffix}.desktop`);
  if (!wanted) return rmSync(file, { force: true });
  const variables = [
    ...(env.COUNTERSIGN_HOME ? [`COUNTERSIGN_HOME=${dataFolder(env)}`] : []),
    ...(env.COUNTERSIGN_PORT ? [`COUNTERSIGN_PORT=${env.COUNTERSIGN_PORT}`] : []),
  ];
  const words = variables.length > 0 ? ['env', ...variables, ...command] : command;
  writeDesktopEntry(file, words, icon);
}
