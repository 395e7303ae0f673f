// A session has temporary folders of its own, because the real ones hold other programs' sockets and scripts. What a
// command names in them is copied in before it starts and out afterwards, so that the agent's file tools agree with it.
import { mkdirSync, realpathSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import type { Change } from '../../../../../engine/confinement/grants.ts';
import { reachOf } from '../../../../../engine/confinement/program-files.ts';
import { isGuarded } from '../../../../../engine/confinement/writes.ts';
import { isWithin, nameOf, tidy } from '../../../../../engine/effects/paths.ts';
import { placeOfRule } from '../../../../../engine/mandate/path-rules.ts';
import { isCredentialFile } from '../../../../../engine/safeguards/files/credential-paths.ts';
import { scratchKind } from '../../../../../engine/safeguards/files/place.ts';
import { Survey } from '../../../../../engine/safeguards/files/survey.ts';
import { isFileUse } from '../../../../../engine/safeguards/plain-effect.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { Mount } from '../../mounts.ts';
import type { ConfinedCommand } from '../../part.ts';
import type { Session } from '../../session.ts';
import { readState } from '../../shell-state.ts';
import {
  entriesOf,
  kindOf,
  makeFolder,
  put,
  reasonFor,
  remove,
  stampOf,
  statOf,
  targetOf,
  type Steps,
} from './files.ts';
import type { Ledger, Moment } from './ledger.ts';
import { privateFolders, SHARED_FOLDERS } from './staged-folders.ts';

/** A host's unconfined shell keeps its variables and its folder in such files, and sources them. */
const SHELL_STATE = /^(\w+)-(?:.*-)?(?:snap|cwd)\b/;
const MOST_ENTRIES = 20_000;

type Side = 'real' | 'own';
/** The stamps of a path's two files when it last crossed over. `isMade` if the session created the real one. */
type Crossed = Record<Side, string> & { isMade: boolean };

interface SessionFiles {
  /** The session's folders lie in it under their real paths. */
  base: string;
  mounts: Mount[];
  crossed: Map<string, Crossed>;
}

const sessions = new WeakMap<Session, SessionFiles>();

function filesOf(session: Session): SessionFiles {
  let files = sessions.get(session);
  if (!files) {
    const base = join(realpathSync(session.folder), 'temporary');
    const mounts = SHARED_FOLDERS.filter((path) => statOf(path)?.isDirectory()).map((path): Mount => {
      mkdirSync(base + path, { recursive: true });
      return { kind: 'writable', path, from: base + path };
    });
    sessions.set(session, (files = { base, mounts, crossed: new Map() }));
  }
  return files;
}

export class TemporaryFiles {
  readonly mounts: Mount[];
  readonly #command: ConfinedCommand;
  readonly #ledger: Ledger;
  readonly #files: SessionFiles;
  readonly #mounted: string[];
  #private?: string[];
  readonly #named: string[];
  #entriesLeft = 0;

  /** `mounted` are the real folders that the command has a mount of. */
  constructor(command: ConfinedCommand, ledger: Ledger, mounted: string[]) {
    this.#command = command;
    this.#ledger = ledger;
    this.#files = filesOf(command.session);
    this.#mounted = mounted;
    this.mounts = this.#files.mounts;
    const { effects, report } = command;
    const inCode = report.effects.filter(isFileUse).filter(({ path }) => command.command.includes(path));
    const paths = new Set([...effects.files, ...inCode].map(({ path }) => path));
    this.#named = [...paths];
  }

  *bringIn(): Steps {
    const { cwd } = this.#command;
    if (this.#mayCross(cwd)) orUndefined(() => makeFolder(this.#files.base + cwd));
    yield* this.#crossAll([...this.#named, ...this.#ruled(''), ...this.#readable()], 'own');
  }

  *apply(moment: Moment): Steps {
    const last = moment === 'ended' || moment === 'gone' ? this.#lastFolder() : undefined;
    // The folder that a chat's shell is in becomes its project, and a project is the real folder.
    const project = last && !this.#command.mandate ? [topOf(last)] : [];
    const paths = [...this.#named, ...this.#ruled(this.#files.base), ...project];
    yield* this.#crossAll(paths, 'real');
    // The agent's shell can only follow the command into a folder that really exists.
    if (last) orUndefined(() => makeFolder(last, 0o700));
  }

  /** The folders and files that a mandate's `read` rules name. */
  #readable(): string[] {
    const { mandate } = this.#command;
    if (!mandate) return [];
    const { base } = mandate;
    const rules = mandate.mandate.rules.filter(({ family }) => family === 'read');
    return rules.map(({ text }) => reachOf(placeOfRule(text, base), base.workdir).path);
  }

  /** What rules allow in the shared folders. Wildcards are matched with the names on the side that starts at `base`. */
  #ruled(base: string): string[] {
    const { rules } = this.#ledger;
    return rules.reaches.flatMap(({ path, isFolder }) => {
      if (!isFolder || !SHARED_FOLDERS.includes(path)) return path;
      const entries = this.#command.machine.disk.list(base + path) ?? [];
      return entries.map(({ name }) => `${path}/${name}`).filter((each) => rules.mayReach(each));
    });
  }

  #lastFolder(): string | undefined {
    const folder = tidy(readState(this.#command.folder)?.cwd ?? '');
    return this.#mayCross(folder) && statOf(this.#files.base + folder)?.isDirectory() ? folder : undefined;
  }

  #mayCross(path: string): boolean {
    const { machine } = this.#command;
    if (!SHARED_FOLDERS.some((folder) => path.startsWith(`${folder}/`)) || path.includes('\0')) return false;
    if (nameOf(topOf(path)).startsWith('.') || this.#mounted.some((each) => isWithin(path, each)))
      return false;
    this.#private ??= privateFolders(machine);
    if (this.#private.some((folder) => isWithin(path, folder))) return false;
    return scratchKind(path, machine) === 'inside';
  }

  #isPrivate(path: string, real: Stats | undefined): boolean {
    const { disk, hosts } = this.#command.machine;
    const host = SHELL_STATE.exec(nameOf(path))?.[1];
    if (hosts.some(({ folderName }) => folderName === `.${host}`)) return true;
    if (!real || this.#files.crossed.get(path)?.isMade) return false;
    return real.uid !== process.getuid?.() || isCredentialFile(path, disk, new Survey(disk));
  }

  *#crossAll(paths: string[], to: Side): Steps {
    this.#entriesLeft = MOST_ENTRIES;
    const open = [...new Set(paths)].filter((path) => this.#mayCross(path));
    const outermost = open.filter((path) => !open.some((each) => each !== path && isWithin(path, each)));
    for (const path of outermost) {
      const seen = new Set<string>();
      yield* this.#cross(path, to, seen);
      const gone = [...this.#files.crossed.keys()].filter((each) => isWithin(each, path) && !seen.has(each));
      for (const each of gone.sort().reverse()) yield* this.#cross(each, to, seen);
      if (this.#entriesLeft < 0 && to === 'real')
        this.#ledger.fail(path, 'It holds too many files to copy whole.');
    }
  }

  *#cross(path: string, to: Side, seen: Set<string>): Steps {
    if (this.#entriesLeft-- <= 0) return;
    seen.add(path);
    const from = to === 'real' ? 'own' : 'real';
    const paths = { real: path, own: this.#files.base + path };
    try {
      const stats = { real: statOf(paths.real), own: statOf(paths.own) };
      const isFolder = stats[from]?.isDirectory();
      const known = this.#files.crossed.get(path);
      const isNews = isFolder ? !stats[to] || !known : stampOf(stats[from]) !== (known?.[from] ?? '');
      if (isNews && (isFolder || stats[to]?.isDirectory() || !this.#isPrivate(path, stats.real)))
        yield* this.#copy(paths, stats, to);
      for (const name of isFolder ? (yield* entriesOf(paths[from])).keys() : [])
        if (this.#mayCross(`${path}/${name}`)) yield* this.#cross(`${path}/${name}`, to, seen);
    } catch (error) {
      const why = reasonFor(error);
      if (why && to === 'real') this.#ledger.fail(path, why);
    }
    yield;
  }

  *#copy(paths: Record<Side, string>, stats: Record<Side, Stats | undefined>, to: Side): Steps {
    const from = to === 'real' ? 'own' : 'real';
    const [source, before, path] = [stats[from], stats[to], paths.real];
    const known = this.#files.crossed.get(path);
    const either = source ?? before;
    if (!either) return void this.#files.crossed.delete(path);
    const kind = kindOf(either);
    const target = source && kind === 'link' ? targetOf(paths[from]) : undefined;
    const isThere = kind === 'folder' && source !== undefined && before !== undefined;
    if (kind === 'special') return;
    if (to === 'real' && !isThere) {
      const does = source ? (before ? 'overwrite' : 'create') : 'delete';
      if (!this.#allows({ path, does, kind, target, isOwn: known?.isMade })) return;
      if (before && kind !== 'folder' && stampOf(before) !== known?.real)
        throw new Error('Something else changed it while the command ran.');
    }
    if (!source) {
      remove(paths[to], either);
      return void this.#files.crossed.delete(path);
    }
    if (kind === 'folder') makeFolder(paths[to], source.mode);
    else yield* put(target === undefined ? { file: paths[from] } : { target }, paths[to], before);
    const stamps = { real: '', own: '', [from]: stampOf(source), [to]: stampOf(statOf(paths[to])) };
    this.#files.crossed.set(path, { ...stamps, isMade: known?.isMade ?? (to === 'real' && !before) });
  }

  #allows(change: Change): boolean {
    const { mandate, machine } = this.#command;
    const { path, does, kind } = change;
    const { rules } = this.#ledger;
    // Another program may write to a name in the shared folder itself without looking at what is there.
    if (kind === 'link' && does !== 'delete' && topOf(path) === path) return false;
    if (mandate) {
      const verdict = rules.judge(change, structuredClone(this.#ledger.run()));
      this.#ledger.charge([verdict]);
      if (verdict.is === 'refused' && verdict.isOverBudget) this.#ledger.refuse(verdict.refusal);
      return verdict.is === 'allowed';
    }
    if (isGuarded(change, machine)) return false;
    if (this.#isChats(change) || rules.judge(change).is === 'allowed') return true;
    const why = "It is outside the project, so only this chat's commands see the change.";
    if (kind !== 'folder') this.#ledger.refuse(rules.refusal({ access: does, path }, why));
    return false;
  }

  /** A chat has the entries that it makes in a shared folder, and its host's. Any other is some other program's. */
  #isChats({ path, does }: Change): boolean {
    const top = topOf(path);
    if (top === path && does === 'create') return true;
    const isHosts = this.#command.machine.hosts.some(({ folderName }) =>
      `.${nameOf(top)}`.startsWith(`${folderName}-`),
    );
    return isHosts || this.#files.crossed.get(top)?.isMade === true;
  }
}

/** The entry of a shared folder that the path lies in. */
function topOf(path: string): string {
  let top = path;
  while (top !== '/' && !SHARED_FOLDERS.includes(posix.dirname(top))) top = posix.dirname(top);
  return top;
}
