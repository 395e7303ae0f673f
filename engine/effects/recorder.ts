import { posix } from 'node:path';
import { Deductions } from './deductions.ts';
import type { Disk, Entry, Located } from './disk.ts';
import { LIMITS, SUBSTITUTED_FILE, UNKNOWN } from './effects.ts';
import type { Access, Descent, Effects, FileEffect, ProgramRun } from './effects.ts';
import { absolute, childOf, expandHome, isWithin, nameOf, tidy } from './paths.ts';
import { ShellVariables, USUAL_SEPARATORS } from './shell/variables.ts';
import { readAddress } from './urls.ts';
import { escapePattern, expandWildcards } from './wildcards.ts';

export interface Surroundings {
  disk: Disk;
  /** Every folder that the shell may be in. A call's own `cwd` comes before these. */
  folders: string[];
  /** The values that environment variables other than HOME are assumed to have. */
  variables?: Record<string, string>;
}

/** `write` becomes `create` or `overwrite`, by what is on the disk. Where that is unknown, it overwrites. */
export type Intent = Exclude<Access, 'create' | 'overwrite'> | 'write';

/** What the commands that are being recorded inherit from whatever starts them. */
export interface Origin extends Partial<Pick<ProgramRun, 'startedBy' | 'wordsFrom' | 'isFromDisk'>> {
  /** Set in a container: the folders of this disk that it shares, by their paths inside it. */
  mounts?: Map<string, string>;
}

/** Thrown to end an analysis that has passed one of the limits. */
export class OverLimit extends Error {}
export const TOO_LONG = 'is too long or too deeply nested to analyse';

/** A search by names counts for many steps, because its names are later compared with every guarded file. */
const STEPS_FOR_NAMES = 100;
const STREAM = /^\/dev\/(?:null|zero|u?random|stdin|stdout|stderr|fd\/[012])$/;
const SOCKET = /^\/dev\/(tcp|udp)\/([^/]+)\/([^/]+)$/;

/** Gathers the effects of one call. */
export class Recorder {
  /** Whether this is the strict walk, which takes nothing for granted. */
  readonly isStrict: boolean = false;
  readonly disk: Disk;
  readonly effects: Effects;
  readonly variables: ShellVariables;
  /** What earlier commands of this call would have put in files, by real path. */
  readonly written = new Map<string, { text: string; isAppended?: boolean }>();
  readonly deductions = new Deductions();
  origin: Origin = {};
  wildcardBudget = { entries: LIMITS.wildcardEntries };
  /** Links that earlier commands of this call would have made. */
  private readonly links = new Map<string, string>();
  private readonly located = new Map<string, Located>();
  private work: { steps: number };
  private most = { steps: LIMITS.steps, files: LIMITS.files };
  private readonly assumed: Record<string, string>;
  /** The assumed values that the call has expanded so far. */
  private readonly assumedInUse = new Set<string>();
  private lastNames?: string[];

  /** `work` counts the steps taken, so that several recorders can share one limit. */
  constructor({ disk, folders, variables = {} }: Surroundings, work = { steps: 0 }) {
    this.work = work;
    this.assumed = variables;
    this.disk = this.metered(disk);
    this.variables = new ShellVariables({
      IFS: USUAL_SEPARATORS,
      TMPDIR: '/tmp',
      ...variables,
      HOME: disk.home,
    });
    this.effects = {
      files: [],
      contacts: [],
      runs: [],
      variables: [],
      code: [],
      identity: '',
      startsIn: folders,
      endsIn: folders,
      implied: [],
    };
  }

  /** Asks the disk once about each path, and counts what that costs. */
  private metered(disk: Disk): Disk {
    const locate = (path: string): Located => {
      let found = this.located.get(path);
      if (!found) {
        // Each folder on the way is looked up from the root.
        this.step(1 + (path.split('/').length >> 3) ** 2);
        this.located.set(path, (found = disk.locate(path)));
      }
      return found;
    };
    const list = (folder: string): Entry[] | undefined => {
      const entries = disk.list(folder);
      this.step(1 + ((entries?.length ?? 0) >> 4));
      return entries;
    };
    return { ...disk, locate, list };
  }

  step(count = 1): void {
    this.work.steps += count;
    if (this.work.steps > this.most.steps || this.effects.files.length > this.most.files)
      throw new OverLimit();
  }

  /** Whether work that only adds detail, such as a further turn of a long loop, can be afforded. */
  hasRoom(): boolean {
    return this.work.steps < this.most.steps / 4 && this.effects.files.length < this.most.files / 4;
  }

  /** Gives `action` a limit of its own, and adds its steps to `work`. What it records uses up none of the call's limits. */
  withOwnLimit(steps: number, work: { steps: number }, action: () => void): void {
    const { files } = this.effects;
    const outer = { work: this.work, most: this.most, wildcardBudget: this.wildcardBudget };
    const filesBefore = files.length;
    this.work = { steps: 0 };
    this.most = { steps, files: filesBefore + LIMITS.files };
    this.wildcardBudget = { entries: steps };
    try {
      action();
    } finally {
      work.steps += this.work.steps;
      outer.most.files += files.length - filesBefore;
      Object.assign(this, outer);
    }
  }

  from<Result>(origin: Origin, action: () => Result): Result {
    const outer = this.origin;
    this.origin = { ...outer, ...origin };
    try {
      return action();
    } finally {
      this.origin = outer;
    }
  }

  cannotAnalyse(reason: string): void {
    this.effects.unanalysable ??= reason;
  }

  /** As `cannotAnalyse`, for something that the strict walk follows. */
  notLiteral(reason: string): void {
    this.cannotAnalyse(reason);
  }

  /** What `$((…))` becomes. Only the strict walk works that out. */
  arithmetic?(text: string): string;

  lookUp(variable: string): ReturnType<ShellVariables['lookUp']> {
    const value = this.variables.lookUp(variable);
    const [text] = value?.items ?? [];
    if (text !== undefined && text === this.assumed[variable]) this.assumedInUse.add(text);
    return value;
  }

  /** The agent's variable may have another value than we assume, so what is made from it is only a guess. */
  private restsOnAssumption(text: string, folder: string): boolean {
    return [...this.assumedInUse].some((value) => text.includes(value) || isWithin(folder, value));
  }

  private isDeduced(text: string, folder?: string): boolean {
    return this.effects.unanalysable !== undefined && this.deductions.areIn(text, folder);
  }

  wrote(path: string, text: string, isAppended: boolean): void {
    const before = isAppended ? (this.written.get(path) ?? { text: '', isAppended }) : { text: '' };
    this.written.set(path, { ...before, text: before.text + text });
  }

  /** What the call has put in a file. Whatever it held before an append is unknown. */
  writtenText(path: string): string | undefined {
    const written = this.written.get(path);
    return written?.isAppended ? UNKNOWN + written.text : written?.text;
  }

  linkTo(target: string, link: string): void {
    this.step(this.links.size);
    this.links.set(link, target);
  }

  locate(path: string, folder: string): Located {
    const full = absolute(this.disk.spell(path), folder);
    // On the disk, /proc/self is the app's process. To the agent's shell, /proc/self/cwd is its own folder.
    const own = full.replace(/^\/proc\/(?:self|thread-self)\/cwd(?=\/|$)/, () => folder);
    const plain = tidy(own);
    for (const [link, target] of this.links) {
      if (isWithin(plain, link)) return this.disk.locate(target + plain.slice(link.length));
    }
    return this.disk.locate(own);
  }

  /** The directory entry itself, which is what removing or renaming a link acts on. */
  entryOf(path: string, folder: string): string {
    if (/(?:^|\/)\.{0,2}$/.test(path)) return this.locate(path, folder).path;
    const spelled = this.disk.spell(path);
    return childOf(this.locate(posix.dirname(spelled), folder).path, nameOf(spelled));
  }

  file(intent: Intent, path: string, folder: string, descent?: Descent): FileEffect | undefined {
    if (path === '' || STREAM.test(path) || (path === SUBSTITUTED_FILE && this.written.has(path)))
      return undefined;
    if (this.origin.mounts)
      return this.fileInContainer(this.origin.mounts, intent, absolute(path, folder), descent);
    if (path.length > LIMITS.pathLength) {
      if (intent === 'name') return undefined;
      throw new OverLimit();
    }
    this.step(1 + (path.length >> 4));
    if (descent?.names && descent.names !== this.lastNames) this.step(STEPS_FOR_NAMES);
    this.lastNames = descent?.names;
    if (path.includes(UNKNOWN) || (folder === UNKNOWN && !path.startsWith('/'))) {
      this.guess(intent, path, folder, descent);
      return undefined;
    }
    const socket = SOCKET.exec(path);
    if (socket) {
      this.contact('CONNECT', `${socket[1]}://${socket[2]}:${socket[3]}`, folder);
      return undefined;
    }
    let { path: real, kind } = this.locate(path, folder);
    if (intent === 'delete') {
      const entry = this.entryOf(path, folder);
      if (entry !== real) [real, kind] = [entry, 'file'];
    }
    const writes = intent === 'write' || intent === 'append';
    const access = writes && !kind ? 'create' : intent === 'write' ? 'overwrite' : intent;
    const spelled = tidy(absolute(this.disk.spell(path), folder));
    const effect: FileEffect = { access, path: real, spelled, kind };
    if (descent && kind !== 'file') effect.descent = descent;
    if (this.restsOnAssumption(path, folder)) effect.guessed = true;
    if (this.isDeduced(path, folder)) effect.deduced = true;
    this.effects.files.push(effect);
    return effect;
  }

  private fileInContainer(mounts: Map<string, string>, intent: Intent, path: string, descent?: Descent) {
    const plain = tidy(path);
    const [inside, outside] = [...mounts].find(([point]) => isWithin(plain, point)) ?? [];
    if (inside === undefined || outside === undefined) return undefined;
    return this.from({ mounts: undefined }, () =>
      this.file(intent, outside + plain.slice(inside.length), '/', descent),
    );
  }

  /** A path in a tool's input, which no shell has expanded. */
  toolFile(intent: Intent, path: string, descent?: Descent): void {
    const expanded = expandHome(path, this.disk.home);
    for (const folder of this.effects.startsIn) this.file(intent, expanded, folder, descent);
  }

  /** An address in a tool's input. Some tools take a path in its place. */
  toolAddress(method: string, text: string): void {
    if (/^[/~.](?!\/)/.test(text)) this.toolFile('read', text);
    else this.contact(method, text.trim(), this.effects.startsIn[0] ?? '/');
  }

  /** Records what `record` touches as no more than possible. */
  guessing(record: () => void): void {
    const first = this.effects.files.length;
    record();
    for (const effect of this.effects.files.slice(first)) effect.guessed = true;
  }

  /** A path with an unknown piece may be whatever a wildcard in its place would match. */
  private guess(intent: Intent, path: string, folder: string, descent?: Descent): void {
    this.cannotAnalyse('has a path that is only known when it runs');
    this.effects.code.push(path);
    if (path.startsWith(UNKNOWN) || folder === UNKNOWN) return;
    const pattern = escapePattern(path).replaceAll(UNKNOWN, '*');
    const matches = expandWildcards(pattern, folder, this.disk, this.wildcardBudget);
    const start = path.slice(0, path.lastIndexOf('/', path.indexOf(UNKNOWN)) + 1) || '.';
    this.guessing(() => {
      if (!matches) this.file(intent, start, folder, descent ?? { names: [nameOf(pattern)] });
      else if (matches.length === 0) this.file(intent, path.replaceAll(UNKNOWN, '_'), folder, descent);
      for (const match of matches ?? []) this.file(intent, match, folder, descent);
    });
  }

  contact(method: string, text: string, folder: string, extraQuery: string[] = []): void {
    this.step(1 + (text.length >> 3));
    const address = readAddress(text.replaceAll(UNKNOWN, '_'));
    if ('file' in address)
      return void this.file(method === 'GET' || method === 'HEAD' ? 'read' : 'write', address.file, folder);
    if (address.doubt) this.cannotAnalyse(address.doubt);
    if (!('contact' in address)) return;
    const { contact } = address;
    // An address that is put together as the command runs is not known, so it is treated as code.
    if (text.includes(UNKNOWN) || this.restsOnAssumption(text, '/')) this.effects.code.push(text);
    else {
      const query = [...contact.query, ...extraQuery];
      this.effects.contacts.push({
        method,
        ...contact,
        query,
        ...(this.isDeduced(text) && { deduced: true }),
      });
    }
  }
}
