import { bundledPath } from '../service/places.ts';

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** How another program starts this very installation, for this data folder, whatever its PATH. */
export function launchOf(home: string, ...args: string[]): Launch {
  const entry = bundledPath('dist/main/index.js');
  const env = { COUNTERSIGN_HOME: home };
  if (/[/\\]app\.asar[/\\]/.test(entry))
    return { command: process.env.APPIMAGE ?? process.execPath, args, env };
  const asNode: Launch['env'] = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  return { command: process.execPath, args: [entry, ...args], env: { ...env, ...asNode } };
}
