// Turns the recorded effects of a call into what it really does to each path.
import type { Call } from '../../call.ts';
import { UNKNOWN, type FileEffect, type ProgramRun } from '../../effects/effects.ts';
import { Invocation } from '../../effects/invocation.ts';
import { expandHome } from '../../effects/paths.ts';
import { FILE_PROGRAMS } from '../../effects/programs/files.ts';
import { sed } from '../../effects/programs/scripted-filters.ts';
import { TEXT_PROGRAMS } from '../../effects/programs/text.ts';
import { OverLimit, Recorder, type Intent } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import type { ReportContext, Touched } from '../context.ts';
import { filesSentBy } from '../network/outgoing.ts';
import { isRehearsal } from '../programs/rehearsal.ts';
import { actsOnWords, AIMS } from './aims.ts';
import { changes, type Act, type Aim, type Touch } from './touch.ts';
import { hasUnknownPart, narrowUnknown, withPlaceholders } from './unknown-paths.ts';

const KNOWN_PROGRAMS = new Map([...TEXT_PROGRAMS, ...FILE_PROGRAMS, ['sed', sed]]);
const ACT_OF_ACCESS: Partial<Record<FileEffect['access'], Act>> = { upload: 'send', run: 'name' };
const KEEPS_EXISTING = /^(?:-[a-zA-Z]*n[a-zA-Z]*|--no-clobber|--ignore-existing|--(?:keep|skip)-old-files)$/;

const isWritten = (effect?: FileEffect): effect is FileEffect =>
  effect?.access === 'create' || effect?.access === 'overwrite';

/** A copy is recorded as a read and a write, a move has a deletion between them, and an edit writes what it reads. */
function fromEffects(effects: FileEffect[], run?: ProgramRun): Touch[] {
  const read = new Set(effects.filter(({ access }) => access === 'read').map(({ spelled }) => spelled));
  return effects.map(({ access, path, spelled, kind, descent, guessed, moved }, index) => {
    const touch: Touch = { act: ACT_OF_ACCESS[access] ?? (access as Act), path, spelled, kind, descent, run };
    const [before, next, afterNext] = [-1, 1, 2].map((step) => effects[index + step]);
    if (guessed) touch.isGuess = true;
    if (access === 'overwrite' && read.has(spelled)) touch.act = 'edit';
    if (access === 'read')
      touch.to = [next, next?.access === 'delete' ? afterNext : undefined].find(isWritten)?.path;
    if (access === 'delete' && moved) Object.assign(touch, { act: 'move', to: before?.path });
    if (access === 'delete' && read.has(spelled) && isWritten(next))
      Object.assign(touch, { act: 'move', to: next.path });
    return touch;
  });
}

function intentOf(act: Act): Intent {
  if (act === 'delete' || act === 'move') return 'delete';
  return act === 'overwrite' ? 'write' : act === 'append' ? act : 'read';
}

function fromAim({ word, to, ...aim }: Aim, run: ProgramRun, recorder: Recorder): Touch[] {
  const { folder } = run;
  const written = word === '-' ? '' : expandHome(word, recorder.disk.home);
  const effect = recorder.file(intentOf(aim.act), written, folder, aim.descent);
  if (!effect) return [];
  const { access, path, spelled, kind, descent } = effect;
  const act = access === 'create' ? access : aim.act;
  const isHost = aim.act === 'send';
  return [
    {
      ...aim,
      act,
      path,
      spelled,
      kind,
      descent,
      run,
      to: to && !isHost ? recorder.locate(to, folder).path : to,
    },
  ];
}

/** The words that an unknown program is handed, where its options say that it writes to them. */
function withWrittenWords(touches: Touch[], run: ProgramRun, recorder: () => Recorder): Touch[] {
  if (run.named.length === 0) return touches;
  const { editsFiles, outputs } = actsOnWords(run.program, run.argv.slice(1));
  const edited = editsFiles ? touches.filter(({ act, kind }) => act === 'name' && kind === 'file') : [];
  const written = outputs.flatMap((word) => fromAim({ act: 'overwrite', word }, run, recorder()));
  const changed = new Set([...edited, ...written].map(({ path }) => path));
  return [
    ...touches.filter(({ act, path }) => !changed.has(path) || (act !== 'name' && act !== 'read')),
    ...edited.map((touch): Touch => ({ ...touch, act: 'edit' })),
    ...written.filter(({ kind }) => kind !== 'folder'),
  ];
}

function touchesOfRun(
  run: ProgramRun,
  recorded: FileEffect[],
  context: ReportContext,
  recorder: () => Recorder,
): Touch[] {
  const aimsOf = AIMS.get(run.program);
  const isUncertain = run.folder === UNKNOWN || run.argv.some((word) => word.includes(UNKNOWN));
  const known = isUncertain ? KNOWN_PROGRAMS.get(run.program) : undefined;
  // Starting a program says nothing about files, wherever it is installed.
  const effects = recorded.filter(
    ({ access }, index) =>
      !(
        access === 'run' &&
        run.argv[0]?.includes('/') &&
        index === recorded.findIndex((each) => each.access === 'run')
      ),
  );
  if (effects.length === 0 && !aimsOf && !known) return [];
  const certain = (): Touch[] =>
    fromEffects(
      effects.filter(({ guessed, access }) => !guessed && access !== 'name'),
      run,
    );
  if (run.isContained) return fromEffects(effects, run);
  if (run.judgedBy === 'arguments' && isRehearsal(run, context.tables)) return certain();
  const plain = withPlaceholders(run);
  if (aimsOf) {
    const isFolder = (word: string): boolean => recorder().locate(word, plain.folder).kind === 'folder';
    const aimed = aimsOf(plain.argv.slice(1), isFolder).flatMap((aim) => fromAim(aim, plain, recorder()));
    const listsAlready = aimed.some(({ act }) => act === 'list');
    return [
      ...certain().filter(({ act }) => !listsAlready || act !== 'list'),
      ...aimed.map((touch) => ({ ...touch, run })),
    ];
  }
  if (!known) return withWrittenWords(fromEffects(effects, run), run, recorder);
  // The recorder keeps no path that has an unknown part, so the program is read again with a placeholder for it.
  const { files } = recorder().effects;
  const first = files.length;
  known(new Invocation(new ShellWalker(recorder()), plain));
  const again = fromEffects(files.slice(first), run);
  const repeated = new Set(again.map(({ spelled }) => spelled));
  return [...certain().filter(({ spelled }) => !repeated.has(spelled)), ...again];
}

/** `cp -n` and a plain `ln` leave what is there, and `ln -f` replaces a link, not what it leads to. */
function leavesExisting({ act, run, path, spelled }: Touch): boolean {
  if (act !== 'overwrite' || !run) return false;
  if (run.program === 'ln' && path !== spelled) return true;
  if (run.program === 'ln') return !run.argv.some((word) => /^(?:-[a-z]*f|--force)/.test(word));
  return /^(?:cp|mv|rsync|tar)$/.test(run.program) && run.argv.some((word) => KEEPS_EXISTING.test(word));
}

/** What an upload names is sent, and not merely read or handed over. */
function withUploads(touches: Touch[], run: ProgramRun, touched: Touched, context: ReportContext): Touch[] {
  const uploads = filesSentBy(run, touched, context).map(({ path: spelled, host }): Touch => {
    const { path, kind } = context.machine.disk.locate(spelled);
    return { act: 'send', path, spelled, kind, descent: kind === 'folder' ? {} : undefined, run, to: host };
  });
  const sent = new Set(uploads.map(({ path }) => path));
  return [...uploads, ...touches.filter((touch) => changes(touch) || !sent.has(touch.path))];
}

export function touchesOf(call: Call, touched: Touched, context: ReportContext): Touch[] {
  const { files, runs } = touched;
  // A shell's files include those of the commands that it runs, which come after it.
  const owners = new Map(runs.flatMap((run) => run.files.map((file) => [file, run] as const)));
  const recorded = Map.groupBy(files, (file) => owners.get(file));
  let made: Recorder | undefined;
  const recorder = (): Recorder => (made ??= new Recorder({ disk: context.machine.disk, folders: [] }));

  const byRun = new Map<ProgramRun, Touch[]>();
  for (const run of runs) {
    const effects = recorded.get(run) ?? [];
    try {
      const touches = withUploads(touchesOfRun(run, effects, context, recorder), run, touched, context);
      const narrowed = touches.some(hasUnknownPart) ? narrowUnknown(touches, run, byRun, context) : touches;
      byRun.set(
        run,
        narrowed.map((touch) => (leavesExisting(touch) ? { ...touch, act: 'append' } : touch)),
      );
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      // The cautious reading is the worse case.
      byRun.set(run, fromEffects(effects, run));
    }
  }

  // What is guessed of a tool that nobody knows, or of a variable's value, is for self-protection alone.
  const isUnknownTool = call.action.kind === 'unknown';
  const loose = recorded
    .get(undefined)
    ?.filter(({ guessed, access }) => !guessed || !(isUnknownTool || access === 'name'));
  const ofTool = fromEffects(loose ?? []).map((touch): Touch =>
    call.tool === 'patch' && touch.act === 'overwrite' ? { ...touch, act: 'edit' } : touch,
  );
  return [...ofTool, ...[...byRun.values()].flat()];
}
