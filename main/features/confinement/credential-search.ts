// Finds the files that hold credentials, so that a sandbox can hide them.
import { readdirSync, type Dirent } from 'node:fs';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { MINUTE } from '../../../engine/durations.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { childOf } from '../../../engine/effects/paths.ts';
import { isCredentialFile, storesIn } from '../../../engine/safeguards/files/credential-paths.ts';
import { SCRATCH_FOLDERS } from '../../../engine/safeguards/files/known-folders.ts';
import { Survey } from '../../../engine/safeguards/files/survey.ts';
import { orUndefined } from '../../system/or-undefined.ts';

/** The search goes level by level, so what lies past this limit is deep down. */
const MOST_ENTRIES = 30_000;
const ENTRIES_PER_STEP = 500;
/** A search that takes no more than this is made again for each command. */
const SMALL = 300;
const TRUSTED_FOR = MINUTE;
/** Installed code, which is large and holds only sample keys. */
const INSTALLED =
  /^(?:\.git|node_modules|site-packages|\.?venv|vendor|target|__pycache__|\.(?:nvm|rustup|pyenv|rbenv|asdf|sdkman))$/;

interface Found {
  files: string[];
  entries: number;
}

const entriesOf = (folder: string): Dirent[] =>
  orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];

function credentialsAmong(entries: Dirent[], folder: string, disk: Disk): string[] {
  const survey = new Survey(disk);
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => childOf(folder, name));
  return files.filter((path) => isCredentialFile(path, disk, survey));
}

async function search(root: string, skipped: Set<string>, disk: Disk): Promise<Found> {
  const found: Found = { files: [], entries: 0 };
  const folders = [root];
  let nextRest = ENTRIES_PER_STEP;
  for (const folder of folders) {
    const entries = entriesOf(folder);
    found.entries += entries.length;
    found.files.push(...credentialsAmong(entries, folder, disk));
    if (found.entries > MOST_ENTRIES) break;
    const below = entries.filter((entry) => entry.isDirectory() && !INSTALLED.test(entry.name));
    for (const path of below.map(({ name }) => childOf(folder, name)))
      if (!skipped.has(path) && SCRATCH_FOLDERS.find(path, disk)?.value !== 'cache') folders.push(path);
    if (found.entries < nextRest) continue;
    nextRest = found.entries + ENTRIES_PER_STEP;
    await yieldToCalls();
  }
  return found;
}

export class CredentialSearch {
  readonly #known = new Map<string, Found & { at: number }>();

  /**
   * `hidden` are folders that need no search. A large folder is searched anew in the background, at most once a
   * minute, and only its top level each time.
   */
  async under(root: string, hidden: string[], disk: Disk): Promise<string[]> {
    const again = async (): Promise<string[]> => {
      const found = await search(root, new Set([...hidden, ...storesIn(disk.home)]), disk);
      this.#known.set(root, { ...found, at: performance.now() });
      return found.files;
    };
    const known = this.#known.get(root);
    if (!known || known.entries <= SMALL) return again();
    if (performance.now() - known.at > TRUSTED_FOR) {
      known.at = performance.now();
      void again();
    }
    return [...known.files, ...credentialsAmong(entriesOf(root), root, disk)];
  }
}
