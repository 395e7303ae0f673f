// A folder whose changes go to an upper layer. They reach the real folder only if the rules allow them.
import { chmodSync, close, constants, mkdirSync, openSync, readdirSync, statSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { promisify } from 'node:util';
import { isWithin } from '../../../../../engine/effects/paths.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { Mount } from '../../mounts.ts';
import { haveSameBytes, makeFolder, O_PATH, pathOf, PLAIN_MODE, put, remove, rename } from './files.ts';
import { reasonFor, requireUnchanged, stampOf, statOf, targetOf, type Steps } from './files.ts';
import { copyFolder } from './copied-folder.ts';
import type { Staging } from './staged-folders.ts';
import type { Ledger, Moment } from './ledger.ts';
import { scan, stagedPath, type Found, type Layers } from './scan.ts';
import { judgeAll, refusalsAmong, type Verdicts } from './verdicts.ts';

/** While a command runs, a program's folder that holds more than this is left for later. */
const LARGE_FOLDER = 200;
/** A file can change twice within one tick of the clock that stamps it. */
const TICK_MILLISECONDS = 20;

function isLarge(folder: string): boolean {
  const folders = [folder];
  let count = 0;
  for (const each of folders) {
    const entries = orUndefined(() => readdirSync(each, { withFileTypes: true })) ?? [];
    if ((count += entries.length) > LARGE_FOLDER) return true;
    folders.push(...entries.flatMap((entry) => (entry.isDirectory() ? join(each, entry.name) : [])));
  }
  return false;
}

/** What has been applied to a path, as stamps of the two files. */
interface Applied {
  staged: string;
  real: string;
  isNew: boolean;
}

export class Stage {
  readonly root: string;
  readonly mounts: Mount[] = [];
  readonly #work: string;
  readonly #layers: Layers;
  readonly #ledger: Ledger;
  readonly #applied = new Map<string, Applied>();
  /** Removing one name of a file makes its other names look changed. */
  readonly #unlinked = new Set<number>();
  /** The real folders in which something has been applied. */
  readonly #touched = new Set<string>();
  /** For a copy, the entries that are only mounted in it. */
  #uncopied?: Set<string>;
  #seenBefore = new Set<string>();
  #view?: number;
  #startedAt = 0;

  /** `folder` is a new folder for the layers, with no link in its path. */
  constructor(root: string, folder: string, ledger: Ledger) {
    const [upper, work] = [join(folder, 'upper'), join(folder, 'work')];
    for (const each of [folder, upper, work]) mkdirSync(each);
    chmodSync(upper, statSync(root).mode | 0o700);
    this.root = root;
    this.#work = work;
    this.#layers = { root, upper, view: '' };
    this.#ledger = ledger;
  }

  *prepare(staging: Staging): Steps {
    const { root, upper } = this.#layers;
    if (staging === 'overlay')
      return void this.mounts.push({
        kind: 'overlay',
        path: root,
        upper: { folder: upper, work: this.#work },
      });
    this.#startedAt = Date.now() + 1;
    const { copied, others } = yield* copyFolder(this.#layers, this.#ledger.rules);
    for (const [path, real] of copied) {
      const staged = stampOf(statOf(stagedPath(this.#layers, path)));
      yield void this.#applied.set(path, { staged, real: stampOf(real), isNew: false });
    }
    this.#uncopied = new Set(others);
    const readable = others.map((path): Mount => ({ kind: 'readable', path }));
    this.mounts.push({ kind: 'writable', path: root, from: upper }, ...readable);
  }

  onMounted(sandboxRoot: string): void {
    this.#view = openSync(sandboxRoot + this.#layers.root, O_PATH | constants.O_DIRECTORY);
    this.#layers.view = pathOf(this.#view);
    this.#startedAt ||= Date.now() + 1;
  }

  /** The kernel syncs the disk when an overlay is let go. Holding it until now keeps the agent from waiting for that. */
  async release(): Promise<void> {
    const view = this.#view;
    this.#view = undefined;
    if (view !== undefined) await promisify(close)(view);
  }

  *apply(moment: Moment): Steps {
    if (this.#view === undefined) return;
    if (!this.#uncopied && orUndefined(() => readdirSync(this.#layers.upper).length) === 0) return;
    const { rules } = this.#ledger;
    const mayWait = (folder: string): boolean =>
      moment === 'running' && rules.isProgramFile(folder) && isLarge(stagedPath(this.#layers, folder));
    const { changes: found, unreadable } = yield* scan(this.#layers, {
      skips: (path, staged) => Boolean(this.#uncopied?.has(path)) || (staged.isDirectory() && mayWait(path)),
      isTheirs: (folder, real) => this.#isTheirs(folder, real),
    });
    const changes: Found[] = [];
    for (const change of moment === 'running' ? this.#lasting(found) : found) {
      if ((yield* this.#isNews(change)) && !this.#conflicts(change, moment)) changes.push(change);
      yield;
    }
    const verdicts = yield* judgeAll(changes, this.#layers, rules, this.#ledger.run());
    const allowed = changes.filter((change) => verdicts.get(change)?.is === 'allowed');
    this.#ledger.charge([...verdicts.values()]);
    if (moment === 'ended' || moment === 'gone') {
      for (const refusal of refusalsAmong(changes, verdicts, rules)) this.#ledger.refuse(refusal);
      for (const path of unreadable) this.#ledger.fail(path, 'It could not be read.');
    }
    yield* this.#carryOut(allowed, verdicts, moment);
  }

  /** A running command's temporary files are soon gone, and what it has deleted it may be about to make again. */
  #lasting(changes: Found[]): Found[] {
    const before = this.#seenBefore;
    this.#seenBefore = new Set(changes.map(({ path }) => path));
    const deleted = new Set(changes.flatMap(({ path, does }) => (does === 'delete' ? path : [])));
    return changes.filter(({ path }) => before.has(path) && !deleted.has(path));
  }

  /** A file is in the upper layer as soon as it has been opened for writing, and stays there once it is applied. */
  *#isNews(change: Found): Steps<boolean> {
    const { path, kind, real, staged } = change;
    const applied = this.#applied.get(path);
    change.isOwn = applied?.isNew;
    if (!staged) return true;
    if (applied?.staged === stampOf(staged) || (kind === 'folder' && applied?.real)) return false;
    if (kind === 'link')
      return change.target !== undefined && change.target !== orUndefined(() => targetOf(path));
    if (kind !== 'file' || real?.mode !== staged.mode || real.size !== staged.size) return true;
    const isSameTime = Math.abs(real.mtimeMs - staged.mtimeMs) < 1;
    if (!isSameTime && this.#ledger.rules.isProgramFile(path)) return true;
    change.isTouch = yield* haveSameBytes(path, stagedPath(this.#layers, path));
    return !(change.isTouch && isSameTime);
  }

  /** Whether somebody else has changed what is really there since the command started. */
  #isTheirs(path: string, real: Stats | undefined): boolean {
    const applied = this.#applied.get(path);
    if (real?.isDirectory() && (applied?.isNew || this.#touched.has(path))) return false;
    if (applied) return applied.real !== stampOf(real);
    if (!real) return false;
    const changedAt = this.#unlinked.has(real.ino) ? real.mtimeMs : real.ctimeMs;
    // A time in the future only shows that some clock is wrong.
    return changedAt >= this.#startedAt && changedAt < Date.now() + TICK_MILLISECONDS;
  }

  /** The other's version is the one that is kept. */
  #conflicts({ path, real, does, isUnseen, isTouch }: Found, moment: Moment): boolean {
    if (!this.#isTheirs(path, real)) return false;
    const wasDeleted = does === 'delete' && this.#applied.get(path)?.real === '';
    if (!isUnseen && !isTouch && !wasDeleted && moment !== 'running')
      this.#ledger.fail(path, 'Something else changed it while the command ran.');
    return true;
  }

  *#carryOut(allowed: Found[], verdicts: Verdicts, moment: Moment): Steps {
    // A process that is left could go on writing to what is renamed, so nothing is renamed before all have gone.
    const mayRename = (change: Found): boolean => {
      const verdict = verdicts.get(change);
      const isPlain = change.staged !== undefined && (change.staged.mode & 0o7777) <= PLAIN_MODE;
      return moment === 'gone' && verdict?.is === 'allowed' && verdict.program === true && isPlain;
    };
    let isArrivalLost = false;
    const ordered = arrivalsFirst(allowed);
    for (let index = 0; index < ordered.length; index++) {
      const change = ordered[index] as Found;
      const { path, kind, holds = kind === 'folder' ? -1 : 0 } = change;
      const whole = ordered.slice(index, index + 1 + holds);
      const isWhole =
        holds >= 0 &&
        whole.length === 1 + holds &&
        whole.every((each) => mayRename(each) && isWithin(each.path, path));
      try {
        if (isWhole && this.#renamed(change)) index += holds;
        // A file stays if the name that it was moved to could not be written.
        else if (!(isArrivalLost && change.isMoved)) yield* this.#copy(change);
      } catch (error) {
        isArrivalLost ||= change.isArrival === true;
        const why = reasonFor(error);
        if (why && moment !== 'running') this.#ledger.fail(path, why);
      }
      yield;
    }
  }

  /** It fails where the data folder is on another file system. */
  #renamed({ path, real }: Found): boolean {
    const move = (): true => {
      requireUnchanged(path, real);
      if (!real) makeFolder(posix.dirname(path));
      rename(stagedPath(this.#layers, path), path);
      return true;
    };
    return orUndefined(move) ?? false;
  }

  *#copy({ path, does, kind, real, staged, target, isOwn }: Found): Steps {
    const isStampSure = Date.now() - (staged?.ctimeMs ?? 0) > TICK_MILLISECONDS;
    if (real && real.nlink > 1) this.#unlinked.add(real.ino);
    if (does === 'delete' && real) {
      if (kind !== 'folder') requireUnchanged(path, real);
      remove(path, real);
    } else if (kind === 'folder') makeFolder(path, staged?.mode);
    else yield* put(target === undefined ? { file: stagedPath(this.#layers, path) } : { target }, path, real);
    this.#touched.add(posix.dirname(path));
    this.#applied.set(path, {
      staged: isStampSure ? stampOf(staged) : '',
      real: stampOf(statOf(path)),
      isNew: does === 'create' || (does === 'overwrite' && isOwn === true),
    });
  }
}

/** A moved file is removed or written over only after the other changes, which include its copy. */
function arrivalsFirst(changes: Found[]): Found[] {
  const hasMoves = changes.some(({ isMoved }) => isMoved);
  const isLate = ({ isMoved, isArrival, does, kind }: Found): boolean =>
    Boolean(isMoved && !isArrival) || (hasMoves && does === 'delete' && kind === 'folder');
  return [...changes.filter((change) => !isLate(change)), ...changes.filter(isLate)];
}
