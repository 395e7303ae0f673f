import { sep } from 'node:path';
import { bundledPath } from './paths.ts';

export interface LaunchCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** How another program starts this very installation, for this data folder, whatever its PATH. */
export function launchOf(home: string, ...args: string[]): LaunchCommand {
  const entry = bundledPath('dist/main/index.js');
  const env = { COUNTERSIGN_HOME: home };
  if (entry.split(sep).includes('app.asar')) {
    // The packaged program is Chromium, which as root starts only without its sandbox.
    const switches = process.argv.filter((word) => word === '--no-sandbox');
    return { command: process.env.APPIMAGE ?? process.execPath, args: [...switches, ...args], env };
  }
  const asNode: LaunchCommand['env'] = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  return { command: process.execPath, args: [entry, ...args], env: { ...env, ...asNode } };
}
