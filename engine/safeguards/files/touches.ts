// Works out what a call really does to each path.
import type { Call } from '../../call.ts';
import { UNKNOWN, type FileEffect, type ProgramRun } from '../../effects/effects.ts';
import { Invocation, type Program } from '../../effects/invocation.ts';
import { isWithin, nameOf } from '../../effects/paths.ts';
import { FILE_PROGRAMS } from '../../effects/programs/files.ts';
import { sed } from '../../effects/programs/scripted-filters.ts';
import { TEXT_PROGRAMS } from '../../effects/programs/text.ts';
import { OverLimit, Recorder } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import type { ReportContext, Touched } from '../context.ts';
import { filesSentBy } from '../network/outgoing.ts';
import { isRehearsal } from '../programs/rehearsal.ts';
import { isCredentialName } from './credential-paths.ts';
import { actsOnWords, WORD_READERS } from './word-uses.ts';
import { fromWordUse, fromEffects } from './recorded.ts';
import { changes, type WordReader, type Touch } from './touch.ts';
import { hasUnknownPart, makesNewName, narrowUnknown, withPlaceholders } from './unknown-paths.ts';

const KNOWN_PROGRAMS = new Map([...TEXT_PROGRAMS, ...FILE_PROGRAMS, ['sed', sed]]);
const KEEPS_EXISTING = /^(?:-[a-zA-Z]*n[a-zA-Z]*|--no-clobber|--ignore-existing|--(?:keep|skip)-old-files)$/;

/** `cp -n` and a plain `ln` leave what is there, and `ln -f` replaces a link and not what it leads to. */
function sparingExisting(touches: Touch[], { program, argv }: ProgramRun): Touch[] {
  if (!/^(?:cp|mv|rsync|tar|ln)$/.test(program)) return touches;
  const isLink = program === 'ln';
  const keeps = isLink
    ? !argv.some((word) => /^(?:-[a-z]*f|--force)/.test(word))
    : argv.some((word) => KEEPS_EXISTING.test(word));
  return touches.flatMap((touch): Touch[] => {
    if (touch.act !== 'overwrite') return [touch];
    if (keeps) return touch.kind === 'file' ? [] : [{ ...touch, act: 'append' }];
    return [
      isLink && touch.path !== touch.spelled ? { ...touch, act: 'create', path: touch.spelled } : touch,
    ];
  });
}

/** `.*` may match `.` and `..`, but `rm` refuses to delete those. */
function isRefused({ act, path }: Touch, { program, wildcards, folder, argv }: ProgramRun): boolean {
  return (
    program === 'rm' &&
    act === 'delete' &&
    wildcards.includes('.*') &&
    isWithin(folder, path) &&
    argv.includes('..')
  );
}

/** A variable such as PATH or JAVA_HOME says where programs are installed, and no file of the founder's is used. */
function isSearchPath({ act, kind, spelled }: Touch, { variables }: ProgramRun): boolean {
  const namesIt = ([name, value]: [string, string]): boolean =>
    /(?:PATH|_HOME|ROOT)$/.test(name) && value.split(':').includes(spelled);
  return act === 'name' && kind === 'folder' && Object.entries(variables).some(namesIt);
}

/** Reads the runs of one call in their order, since a later one may act on what an earlier one lists. */
class RunReader {
  readonly byRun = new Map<ProgramRun, Touch[]>();
  readonly #touched: Touched;
  readonly #context: ReportContext;
  readonly #isDated: boolean;
  #made?: Recorder;

  constructor(touched: Touched, context: ReportContext) {
    this.#touched = touched;
    this.#context = context;
    this.#isDated = touched.runs.some(({ program }) => makesNewName(program));
  }

  get #recorder(): Recorder {
    return (this.#made ??= new Recorder({ disk: this.#context.machine.disk, folders: [] }));
  }

  read(run: ProgramRun, recorded: FileEffect[]): void {
    const redirections = new Set(run.redirected);
    const { own = [], redirected = [] } = Object.groupBy(recorded, (effect) =>
      redirections.has(effect) ? 'redirected' : 'own',
    );
    // A dated name is a new one, whatever older files a wildcard in its place would match.
    const streams = redirected.filter(
      ({ guessed, access }) => !(this.#isDated && guessed && access === 'overwrite'),
    );
    const real = this.#ownTouches(run, own).filter(
      (touch) => !isRefused(touch, run) && !isSearchPath(touch, run),
    );
    const touches = this.#withUploads([...fromEffects(streams, run), ...real], run);
    this.byRun.set(
      run,
      touches.some(hasUnknownPart) ? narrowUnknown(touches, run, this.byRun, this.#context) : touches,
    );
  }

  #ownTouches(run: ProgramRun, effects: FileEffect[]): Touch[] {
    const { program, argv, folder } = run;
    // Starting a program says nothing about files, wherever it is installed.
    const used = argv[0]?.includes('/') && effects[0]?.access === 'run' ? effects.slice(1) : effects;
    const readWords = WORD_READERS.get(program);
    const isUncertain = folder === UNKNOWN || argv.some((word) => word.includes(UNKNOWN));
    const known = isUncertain ? KNOWN_PROGRAMS.get(program) : undefined;
    if (run.isContained || (used.length === 0 && !readWords && !known)) return fromEffects(used, run);
    if (run.judgedBy === 'arguments' && isRehearsal(run, this.#context.tables))
      return fromEffects(
        used.filter(({ guessed, access }) => !guessed && access !== 'name'),
        run,
      );
    try {
      if (readWords) return sparingExisting(this.#fromWords(readWords, run, used), run);
      return sparingExisting(
        known ? this.#readAgain(known, run) : this.#withWrittenWords(fromEffects(used, run), run),
        run,
      );
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      // What self-protection goes by is the worse case.
      return fromEffects(used, run);
    }
  }

  #fromWords(readWords: WordReader, run: ProgramRun, recorded: FileEffect[]): Touch[] {
    const plain = withPlaceholders(run);
    const isFolder = (word: string): boolean => this.#recorder.locate(word, plain.folder).kind === 'folder';
    const found = readWords(plain.argv.slice(1), isFolder).flatMap((use) =>
      fromWordUse(use, plain, this.#recorder),
    );
    const lists = found.some(({ act }) => act === 'list');
    const certain = recorded.filter(
      ({ guessed, access }) => !guessed && access !== 'name' && !(lists && access === 'list'),
    );
    return [...fromEffects(certain, run), ...found.map((touch) => ({ ...touch, run }))];
  }

  /** The recorder keeps no path that has an unknown part, so the program is read again with a placeholder for it. */
  #readAgain(program: Program, run: ProgramRun): Touch[] {
    const { files } = this.#recorder.effects;
    const first = files.length;
    program(new Invocation(new ShellWalker(this.#recorder), withPlaceholders(run)));
    return fromEffects(files.slice(first), run);
  }

  /** The words that an unknown program is handed, where its options say that it writes to them. */
  #withWrittenWords(touches: Touch[], run: ProgramRun): Touch[] {
    if (run.named.length === 0) return touches;
    const { editsFiles, outputs } = actsOnWords(run.program, run.argv.slice(1));
    const edited = editsFiles ? touches.filter(({ act, kind }) => act === 'name' && kind === 'file') : [];
    const written = outputs.flatMap((word) => fromWordUse({ act: 'overwrite', word }, run, this.#recorder));
    const changed = new Set([...edited, ...written].map(({ path }) => path));
    return [
      ...touches.filter((touch) => changes(touch) || !changed.has(touch.path)),
      ...edited.map((touch): Touch => ({ ...touch, act: 'edit' })),
      ...written.filter(({ kind }) => kind !== 'folder'),
    ];
  }

  /** What an upload names is sent, and not merely read or handed over. */
  #withUploads(touches: Touch[], run: ProgramRun): Touch[] {
    const uploads = filesSentBy(run, this.#touched, this.#context).map(({ path: spelled, host }): Touch => {
      const { path, kind } = this.#context.machine.disk.locate(spelled);
      return { act: 'send', path, spelled, kind, descent: kind === 'folder' ? {} : undefined, run, to: host };
    });
    const sent = new Set(uploads.map(({ path }) => path));
    return [...uploads, ...touches.filter((touch) => changes(touch) || !sent.has(touch.path))];
  }
}

/** The effects that belong to no program: those of a file tool, of inline code, or of the shell itself. */
function touchesOfTool({ tool, action }: Call, effects: FileEffect[]): Touch[] {
  // What is guessed of a tool that nobody knows, or of a variable's value, is for self-protection alone.
  const real = effects.filter(
    ({ guessed, access }) => !guessed || (action.kind !== 'unknown' && access !== 'name'),
  );
  return fromEffects(real).flatMap((touch): Touch[] => {
    if (tool !== 'patch' || touch.act !== 'overwrite') return [touch];
    // The answer to a patch shows the lines around the change.
    const shows: Touch[] = isCredentialName(nameOf(touch.path)) ? [{ ...touch, act: 'read' }] : [];
    return [...shows, { ...touch, act: 'edit' }];
  });
}

export function touchesOf(call: Call, touched: Touched, context: ReportContext): Touch[] {
  const { files, runs } = touched;
  // A shell's files include those of the commands that it runs, which come after it.
  const owners = new Map(runs.flatMap((run) => run.files.map((file) => [file, run] as const)));
  const recorded = Map.groupBy(files, (file) => owners.get(file));
  const reader = new RunReader(touched, context);
  for (const run of runs) reader.read(run, recorded.get(run) ?? []);
  const isOnlyShell = call.action.kind === 'shell' && runs.every(({ code }) => !code);
  const own = touchesOfTool(call, recorded.get(undefined) ?? []).map((touch) => ({
    ...touch,
    isEmptied: isOnlyShell,
  }));
  return [...own, ...[...reader.byRun.values()].flat()];
}
