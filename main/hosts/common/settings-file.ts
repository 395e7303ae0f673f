// One of a host's files that installing edits. Uninstalling gives it back byte for byte, unless it has changed since.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { HookHost } from '../../protocol/hooks.ts';
import type { Clock } from '../../system/clock.ts';
import { readTextFile, replaceFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';

interface Installation {
  /** The copy of the file as it was. Absent if there was no file. */
  original?: string;
  /** The outermost folder that was made for it. */
  madeFolder?: string;
  /** The hash of what was written. */
  written: string;
}

export class SettingsFile {
  readonly path: string;
  readonly #backupPath: () => string;
  readonly #installations: Collection<Installation>;

  constructor(
    { home, store, clock }: { home: string; store: Store; clock: Clock },
    host: HookHost,
    path: string,
  ) {
    this.path = path;
    this.#installations = store.collection('host-settings');
    this.#backupPath = () => {
      const stamp = new Date(clock.now()).toISOString().replace(/\D/g, '');
      return join(home, 'backups', `${host}-${basename(path).replace(/(?=\.\w+$)/, `-${stamp}`)}`);
    };
  }

  get changedAt(): number {
    return Math.floor(fs.statSync(this.path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  }

  /** `understand` is given the text, which is empty for an absent file. Whatever it throws is put down to the file. */
  read<Meaning>(understand: (text: string) => Meaning): Meaning {
    try {
      return understand(fs.existsSync(this.path) ? readTextFile(this.path) : '');
    } catch (error) {
      throw new Refusal(
        'invalid_file',
        `${this.path} cannot be used, and was left alone. ${messageOf(error)}`,
      );
    }
  }

  /** `without` takes our part out of a text. Gives where the earlier file was copied, if there was one to change. */
  install(withOurs: (text: string) => string, without: (text: string) => string): string | undefined {
    const [text, edited, isFirst] = this.read((all) => [all, withOurs(all), without(all) === all] as const);
    if (edited === text) return undefined;
    const earlier = this.#untouchedInstallation();
    const madeFolder = fs.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const backup = this.#backUp();
    this.#write(edited);
    const origin = isFirst ? { original: backup, madeFolder } : earlier;
    if (origin) this.#installations.set(this.path, { ...origin, written: this.#hash() });
    return backup;
  }

  uninstall(without: (text: string) => string): string | undefined {
    const [text, edited] = this.read((all) => [all, without(all)] as const);
    if (edited === text) return undefined;
    const untouched = this.#untouchedInstallation();
    const original = untouched?.original && orUndefined(() => fs.readFileSync(untouched.original ?? ''));
    const backup = this.#backUp();
    if (original) replaceFile(this.path, original);
    else if (untouched && !untouched.original) this.#remove(untouched.madeFolder);
    else this.#write(edited);
    this.#installations.delete(this.path);
    return backup;
  }

  /** For a file that is wholly ours. */
  put(text: string): void {
    const madeFolder = fs.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    replaceFile(this.path, text);
    if (madeFolder) this.#installations.set(this.path, { madeFolder, written: this.#hash() });
  }

  remove(): void {
    this.#remove(this.#installations.get(this.path)?.madeFolder);
    this.#installations.delete(this.path);
  }

  #hash(): string {
    return sha256(orUndefined(() => fs.readFileSync(this.path, 'latin1')) ?? '');
  }

  #untouchedInstallation(): Installation | undefined {
    const installation = this.#installations.get(this.path);
    return installation?.written === this.#hash() ? installation : undefined;
  }

  #backUp(): string | undefined {
    if (!fs.existsSync(this.path)) return undefined;
    const backup = this.#backupPath();
    replaceFile(backup, fs.readFileSync(this.path));
    return backup;
  }

  #write(text: string): void {
    const hasCarriageReturns = orUndefined(() => fs.readFileSync(this.path).includes('\r\n'));
    replaceFile(this.path, hasCarriageReturns ? text.replaceAll('\n', '\r\n') : text);
  }

  /** A folder goes only if nothing else has been put into it. */
  #remove(madeFolder: string | undefined): void {
    fs.rmSync(this.path, { force: true });
    for (
      let folder = dirname(this.path);
      madeFolder && folder.startsWith(madeFolder);
      folder = dirname(folder)
    )
      orUndefined(() => fs.rmdirSync(folder));
  }
}
