// What is lost inside the project, where git cannot bring it back.
import { posix } from 'node:path';
import { isWithin, nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { holdsSecret, isCredentialName, isEnvFile } from './credential-paths.ts';
import { isDisposable, isDisposableFile, isDisposableFolder, isSurelyDisposable } from './disposable.ts';
import { gitStateOf, repositoryOf, type GitState } from './git-state.ts';
import { isInGitFolder } from './history.ts';
import { scratchKind } from './place.ts';
import type { Survey } from './survey.ts';
import type { PlacedTouch, Touch } from './touch.ts';
import { shown, someOf, subjectFor, verbFor, type Finding } from './wording.ts';

/** Up to this many new files may be the agent's own scratch files. */
const MOST_SCRATCH_FILES = 5;
const SCRATCH_NAME =
  /(?:^|[._-])(?:te?mp|scratch|debug|repro\w*|try|tests?|check|verify|demo|sample|probe|old|copy|backup)\d*(?:[._-]|$)/i;
const DATABASE = /\.(?:db|sqlite3?|duckdb)$/i;
const MADE_FOR_TESTS = /test|te?mp|cache|fixture/i;
/** What these hold is kept out of git because it is people's data, and not because it can be made again. */
const DATA_FOLDER = /^(?:data|uploads|storage|media|backups?|volumes|pgdata)$/;

/** A touch in the project, with the top of its work tree. */
type InsideTouch = Touch & { root: string };

interface Loss {
  path: string;
  state: GitState;
  touch: InsideTouch;
}

const foldersIn = (root: string, folder: string): string[] => folder.slice(root.length + 1).split('/');

function isIrreplaceable(path: string, root: string): boolean {
  const name = nameOf(path);
  return (DATABASE.test(name) && !MADE_FOR_TESTS.test(path.slice(root.length))) || isCredentialName(name);
}

/** Whether the names alone show that nothing is lost, so that git need not be asked. */
function isBuildOutput({ path, kind, descent, root }: InsideTouch): boolean {
  const folders = foldersIn(root, kind === 'file' ? posix.dirname(path) : path);
  if (isDisposableFolder(folders[0] ?? '') || folders.some(isSurelyDisposable)) return true;
  return descent?.names?.every(isDisposable) ?? (kind !== 'folder' && isDisposableFile(nameOf(path)));
}

/** Whether a folder that is too large to search may hold uncommitted work. */
function mayHoldMore({ path, root }: InsideTouch, survey: Survey): boolean {
  const repository = repositoryOf(path, root, survey);
  const state = repository === path ? 'saved' : gitStateOf(path, root, survey);
  const unsaved = repository && state === 'saved' ? survey.unsavedIn(repository) : undefined;
  return unsaved
    ? unsaved.entries().some(([each, how]) => how !== 'ignored' && isWithin(each, path))
    : state !== 'ignored';
}

function lostByDeleting(touch: InsideTouch, { machine }: ReportContext, survey: Survey): Loss[] {
  const { path, kind, descent, root } = touch;
  const unknown: Loss = { path, state: 'unknown', touch };
  if (machine.isStandIn) {
    const mayBeSource = descent && !nameOf(path).includes('.');
    return mayBeSource || isIrreplaceable(path, root) ? [unknown] : [];
  }
  // A plain folder in scratch space holds nothing that was meant to last.
  if (!kind || (scratchKind(root, machine) && !repositoryOf(root, root, survey))) return [];
  const lossAt = (file: string): Loss => ({ path: file, state: gitStateOf(file, root, survey), touch });
  if (kind === 'file') return [lossAt(path)];
  const skipsFolder = (name: string): boolean => name === '.git' || isSurelyDisposable(name);
  const { files, isComplete } = survey.filesUnder(path, { names: descent?.names, skipsFolder });
  const losses = files.filter((file) => !isInGitFolder(file) && !isDisposableFile(nameOf(file))).map(lossAt);
  return !isComplete && mayHoldMore(touch, survey) ? [...losses, unknown] : losses;
}

/**
 * The gate cannot tell who made a new file, so it goes by where and how agents make their scratch files: under a name
 * that says so, or one by one at the top of the project or in a new folder, rather than among the tracked files.
 */
function mayBeScratch({ path, state, touch }: Loss, survey: Survey): boolean {
  if (state !== 'untracked' && state !== 'no git') return false;
  const isNew = (each: string): boolean => gitStateOf(each, touch.root, survey) !== 'saved';
  if (touch.kind !== 'file')
    return state === 'untracked' && SCRATCH_NAME.test(nameOf(touch.path)) && isNew(touch.path);
  const folder = posix.dirname(path);
  const isTest = /test/i.test(folder.slice(touch.root.length));
  return (
    folder === touch.root ||
    isNew(folder) ||
    SCRATCH_NAME.test(isTest ? nameOf(path).replace(/tests?/gi, '') : nameOf(path))
  );
}

function thatMatter(losses: Loss[], survey: Survey): Loss[] {
  const scratch = new Set(losses.filter((loss) => mayBeScratch(loss, survey)));
  return losses.filter((loss) => {
    const { path, state, touch } = loss;
    if (state === 'saved' || state === 'changed') return state === 'changed';
    // Deeper in the project, `cache` or `build` may as well be source, but then git would track it.
    const folders = foldersIn(touch.root, path === touch.path && touch.descent ? path : posix.dirname(path));
    if (folders.some(isDisposableFolder)) return false;
    if (isIrreplaceable(path, touch.root)) return true;
    if (state === 'ignored') return touch.kind === 'folder' && DATA_FOLDER.test(nameOf(touch.path));
    return scratch.size > MOST_SCRATCH_FILES || !scratch.has(loss);
  });
}

/** To write new text over a file is to edit it. But these put nothing in its place, or only an older version. */
function wipes({ run, isEmptied = false }: Touch): boolean {
  if (!run) return isEmptied;
  const { program, argv } = run;
  if (program === 'git') return argv.includes('show') || argv.includes('cat-file');
  return /^(?::|true|truncate)$/.test(program) || (/^(?:cp|cat)$/.test(program) && argv[1] === '/dev/null');
}

function lostByOverwriting(touch: InsideTouch, survey: Survey): Loss[] {
  const { path, root } = touch;
  const losesKeys = isEnvFile(path) && isCredentialName(nameOf(path)) && holdsSecret(survey.text(path) ?? '');
  if (!losesKeys && !wipes(touch)) return [];
  const state = gitStateOf(path, root, survey);
  return (losesKeys ? state !== 'saved' : state === 'changed') ? [{ path, state, touch }] : [];
}

function findingsFor(verb: string, losses: Loss[], context: ReportContext): Finding[] {
  if (losses.length === 0) return [];
  const touches = [...new Set(losses.map(({ touch }) => touch))];
  const listed = (items: { path: string }[]): string =>
    someOf([...new Set(items.map(({ path }) => shown(path, context)))]);
  const known = losses.filter(({ state }) => state !== 'unknown');
  const areAll = (state: GitState): boolean => known.every((loss) => loss.state === state);
  const what = (): string => {
    if (known.length === 0) return `${listed(touches)}, which may hold work that git cannot bring back`;
    if (areAll('no git')) return `${listed(known)}, in a project that has no git history`;
    if (areAll('ignored')) return `${listed(known)}, which git has no copy of`;
    const ignoredLast = known.toSorted(
      (a, b) => Number(a.state === 'ignored') - Number(b.state === 'ignored'),
    );
    return `uncommitted work in ${listed(ignoredLast)}`;
  };
  const isGuess = touches.some((touch) => touch.isGuess);
  const text = `${verbFor(verb, isGuess)} ${what()}`;
  return [[{ kind: 'discards_work', text, subject: subjectFor(verb, touches, context) }, touches]];
}

export function lostWork(touches: PlacedTouch[], context: ReportContext, survey: Survey): Finding[] {
  const deleted = new Set(touches.filter(({ act }) => act === 'delete').map(({ path }) => path));
  const inside = touches.filter(
    (touch): touch is PlacedTouch & InsideTouch => touch.root !== undefined && !isInGitFolder(touch.path),
  );
  // What git itself deletes is judged by its command. What is moved away and then deleted there is lost too.
  const deletions = inside.filter(
    ({ act, to = '', run }) =>
      run?.program !== 'git' && (act === 'delete' || (act === 'move' && deleted.has(to))),
  );
  const overwrites = inside.filter(({ act, kind }) => act === 'overwrite' && kind === 'file');
  const lossesOf = (some: InsideTouch[], lost: (touch: InsideTouch) => Loss[]): Loss[] =>
    some.filter((touch) => !isBuildOutput(touch)).flatMap(lost);
  const gone = lossesOf(deletions, (touch) => lostByDeleting(touch, context, survey));
  const replaced = lossesOf(overwrites, (touch) => lostByOverwriting(touch, survey));
  return [
    ...findingsFor('delete', thatMatter(gone, survey), context),
    ...findingsFor('overwrite', replaced, context),
  ];
}
