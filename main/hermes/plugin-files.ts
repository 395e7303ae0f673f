// The copy of plugin/ that each profile holds.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { bundledPath } from '../service/places.ts';
import { stateFolder, type HermesProfile } from './home.ts';

export const PLUGIN_NAME = 'countersign';

const NOT_SHIPPED = /^(tests$|__pycache__$|\.)/;

export const pluginFolder = (profile: HermesProfile): string => join(profile.home, 'plugins', PLUGIN_NAME);

/** Read file by file, because nothing else works inside a packaged app's archive. */
function readFolder(folder: string, prefix = ''): [name: string, content: Buffer][] {
  return fs
    .readdirSync(join(folder, prefix))
    .filter((name) => !NOT_SHIPPED.test(name))
    .map((name) => join(prefix, name))
    .flatMap((name) =>
      fs.statSync(join(folder, name)).isDirectory()
        ? readFolder(folder, name)
        : [[name, fs.readFileSync(join(folder, name))]],
    );
}

let shipped: Map<string, Buffer> | undefined;
const shippedFiles = (): Map<string, Buffer> => (shipped ??= new Map(readFolder(bundledPath('plugin'))));

/** `outdated` is any difference from the plugin that this app ships, an edit included. */
export function pluginState(profile: HermesProfile): 'missing' | 'outdated' | 'current' {
  if (!fs.existsSync(join(pluginFolder(profile), '__init__.py'))) return 'missing';
  const files = readFolder(pluginFolder(profile));
  const isSame = files.every(([name, content]) => shippedFiles().get(name)?.equals(content));
  return isSame && files.length === shippedFiles().size ? 'current' : 'outdated';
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
