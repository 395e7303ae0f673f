// Folders that a command changes directly, and the paths in them that are held as they are.
import * as fs from 'node:fs';
import { join, posix } from 'node:path';
import type { Pin } from '../../../../../engine/confinement/obeyed.ts';
import type { Disk } from '../../../../../engine/effects/disk.ts';
import { isWithin, nameOf } from '../../../../../engine/effects/paths.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { Mount } from '../../mounts.ts';
import { at, O_PATH, pathOf, remove, rename, statOf, targetOf } from './files.ts';
import type { Ledger } from './ledger.ts';

/** How many commands each stand-in is mounted for. To remove it would undo those mounts. */
const standIns = new Map<string, number>();

/** Whether it holds nothing of the founder's. An earlier start of the app may have left it behind. */
function isStandIn(path: string, standIn: Pin['standIn']): boolean {
  if (standIn === 'folder') return orUndefined(() => fs.readdirSync(path).length) === 0;
  const stats = statOf(path);
  if (!standIn || !stats?.isFile() || stats.size !== standIn.text.length) return false;
  return (
    orUndefined(() => fs.readFileSync(path, { encoding: 'utf8', flag: fs.constants.O_NONBLOCK })) ===
    standIn.text
  );
}

const mountIdOf = (descriptor: number): string | undefined =>
  /^mnt_id:.*/m.exec(fs.readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8'))?.[0];

/** Whether `expected` is what is mounted at the path. */
function isMountOf(path: string, expected: fs.Stats): boolean {
  const folder = fs.openSync(posix.dirname(path), O_PATH);
  const mount = orUndefined(() =>
    fs.openSync(`${pathOf(folder)}/${nameOf(path)}`, O_PATH | fs.constants.O_NOFOLLOW),
  );
  try {
    if (mount === undefined) return false;
    const { dev, ino } = fs.fstatSync(mount);
    return dev === expected.dev && ino === expected.ino && mountIdOf(mount) !== mountIdOf(folder);
  } finally {
    for (const each of [folder, mount]) if (each !== undefined) fs.closeSync(each);
  }
}

export class Bindings {
  readonly mounts: Mount[] = [];
  readonly #bound = new Map<string, fs.Stats>();
  readonly #standIns: Pin[] = [];
  /** Nothing can be mounted on a link, so these are put back if they change. */
  readonly #links = new Map<string, string>();
  readonly #sessionFolder: string;

  constructor(sessionFolder: string) {
    this.#sessionFolder = sessionFolder;
  }

  /** A path that is missing, or has a link in it, is left as it is. */
  bind(path: string): void {
    const stats = statOf(path);
    if (!stats || stats.isSymbolicLink() || this.#bound.has(path)) return;
    this.#bound.set(path, stats);
    this.mounts.push({ kind: 'writable', path });
  }

  /** The deepest mount that the path lies in. */
  above(path: string): Mount | undefined {
    const mounts = this.mounts.filter((mount) => isWithin(path, mount.path));
    return mounts.sort((one, other) => one.path.length - other.path.length).at(-1);
  }

  /** A pin that lies in another is left out, because mounting it would show what the outer one may be hiding. */
  hold(pins: Pin[], disk: Disk): void {
    const resolved = pins.flatMap((pin) => {
      if (this.above(pin.path)?.kind !== 'writable') return [];
      const target = statOf(pin.path)?.isSymbolicLink() && targetOf(pin.path);
      if (target) this.#links.set(pin.path, target);
      return { ...pin, path: disk.locate(pin.path).path };
    });
    for (const pin of resolved.sort((one, other) => one.path.length - other.path.length)) this.#hold(pin);
  }

  #hold({ path, standIn }: Pin): void {
    const top = this.above(path);
    if (top?.kind !== 'writable') return;
    const folder = posix.dirname(path);
    const exists = statOf(path) !== undefined;
    if (!exists && !standIn) return;
    if (!exists && !statOf(folder)) return this.#hold({ path: folder, standIn: 'folder' });
    if (!exists) {
      const make = (name: string): void =>
        standIn === 'folder'
          ? fs.mkdirSync(name)
          : fs.writeFileSync(name, standIn?.text ?? '', { flag: 'wx' });
      try {
        at(path, make);
      } catch (error) {
        // Where the gate cannot write, the command cannot either.
        if (/^E(?:ROFS|ACCES|NOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return;
        throw error;
      }
    }
    const isOurs = !exists || (isStandIn(path, standIn) && (standIns.has(path) || standIn !== 'folder'));
    if (isOurs) {
      standIns.set(path, (standIns.get(path) ?? 0) + 1);
      this.#standIns.push({ path, standIn });
    }
    // A folder above a pin could be renamed and made anew, unless it is a mount itself.
    for (let each = folder; each.length > top.path.length; each = posix.dirname(each)) this.bind(each);
    this.mounts.push({
      kind: 'readable',
      path,
      from: isOurs && standIn === 'folder' ? this.#ignored() : path,
    });
  }

  /** `git clean` and `git stash -u` would fail on an empty folder that they cannot remove, but leave this one alone. */
  #ignored(): string {
    const folder = join(this.#sessionFolder, 'stand-in');
    if (fs.mkdirSync(folder, { recursive: true })) fs.writeFileSync(join(folder, '.gitignore'), '*\n');
    return folder;
  }

  /** Another command's process could have put a link in a folder's place just as it was mounted. */
  verify(sandboxRoot: string): void {
    for (const [path, stats] of this.#bound)
      if (stats.isDirectory() && !isMountOf(sandboxRoot + path, stats))
        throw new Error(`${path} was replaced while the sandbox was being made.`);
  }

  restoreLinks(ledger: Ledger): void {
    for (const [path, target] of this.#links) {
      if (orUndefined(() => targetOf(path)) === target) continue;
      if (statOf(path)) rename(path, `${path}.refused-${Date.now()}`);
      at(path, (name) => fs.symlinkSync(target, name));
      ledger.refuse(ledger.rules.refusal({ access: 'overwrite', path }, 'It is obeyed outside the sandbox.'));
    }
  }

  release(): void {
    for (const { path, standIn } of this.#standIns.splice(0)) {
      const users = (standIns.get(path) ?? 1) - 1;
      if (users > 0) standIns.set(path, users);
      else standIns.delete(path);
      const stats = users === 0 && isStandIn(path, standIn) && statOf(path);
      if (stats) orUndefined(() => remove(path, stats));
    }
  }
}
