// The copy of plugin/ that each profile holds.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { bundledPath } from '../../system/paths.ts';
import type { HermesProfile } from './home.ts';
import { stateFolder } from './profile-files.ts';

export const PLUGIN_NAME = 'countersign';

const NOT_SHIPPED = /^(tests$|__pycache__$|\.)/;

export const pluginFolder = (profile: HermesProfile): string => join(profile.home, 'plugins', PLUGIN_NAME);

/** A link is listed, and never followed. */
function listFiles(folder: string, prefix = ''): string[] {
  return fs
    .readdirSync(join(folder, prefix), { withFileTypes: true })
    .filter(({ name }) => !NOT_SHIPPED.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(folder, join(prefix, entry.name)) : join(prefix, entry.name),
    );
}

let shipped: Map<string, Buffer> | undefined;

function shippedFiles(): Map<string, Buffer> {
  return (shipped ??= new Map(
    listFiles(bundledPath('plugin')).map((name) => [name, fs.readFileSync(bundledPath('plugin', name))]),
  ));
}

/** `outdated` is any difference from the plugin that this app ships, an edit included. */
export function pluginState(profile: HermesProfile): 'missing' | 'outdated' | 'current' {
  const folder = pluginFolder(profile);
  if (!fs.existsSync(join(folder, '__init__.py'))) return 'missing';
  const isSame = [...shippedFiles()].every(([name, content]) => {
    const file = join(folder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size === content.length && content.equals(fs.readFileSync(file));
  });
  return isSame && listFiles(folder).length === shippedFiles().size ? 'current' : 'outdated';
}

/** Swaps the whole folder, since an agent that starts on half a plugin would run ungoverned. */
export function copyPlugin(profile: HermesProfile): void {
  if (pluginState(profile) === 'current') return;
  fs.mkdirSync(stateFolder(profile), { recursive: true, mode: 0o700 });
  const work = fs.mkdtempSync(join(stateFolder(profile), 'plugin-'));
  try {
    for (const [name, content] of shippedFiles()) {
      fs.mkdirSync(dirname(join(work, 'new', name)), { recursive: true });
      fs.writeFileSync(join(work, 'new', name), content);
    }
    const target = pluginFolder(profile);
    fs.mkdirSync(dirname(target), { recursive: true });
    if (fs.lstatSync(target, { throwIfNoEntry: false })) fs.renameSync(target, join(work, 'old'));
    fs.renameSync(join(work, 'new'), target);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}
