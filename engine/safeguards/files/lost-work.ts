// Deletions inside the project that git cannot undo.
import { posix } from 'node:path';
import type { Unsaved } from '../../effects/disk.ts';
import { isWithin, nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { isCredentialName } from './credential-paths.ts';
import { isDisposable, isDisposableFile, isDisposableFolder, isSurelyDisposable } from './disposable.ts';
import { scratchKind } from './place.ts';
import { isRepository } from './project.ts';
import type { Survey } from './survey.ts';
import { changes, removes, type PlacedTouch, type Touch } from './touch.ts';
import { shown, someOf, subjectFor, VERB_OF_ACT, verbFor, type Finding } from './wording.ts';

/** Up to this many new files, each named by itself, are taken for the agent's own scratch files. */
const HANDFUL = 5;
const DATABASE = /\.(?:db|sqlite3?|duckdb)$/i;
const MADE_FOR_TESTS = /test|te?mp|cache|fixture/i;
/** What these hold is kept out of git because it is people's data, and not because it can be made again. */
const DATA_FOLDER = /^(?:data|uploads|storage|media|backups?|volumes|pgdata)$/;
const IN_GIT_FOLDER = /\/\.git(?:\/|$)/;
const HISTORY = /\/\.git(?:$|\/(?:\*|HEAD|index|packed-refs|objects|refs|logs|modules|worktrees)(?:\/|$))/;

/** `unknown` is for what git could not be asked about, and `no git` for a project with no repository. */
type State = Unsaved['state'] | 'saved' | 'unknown' | 'no git';

interface Loss {
  path: string;
  state: State;
  touch: Touch;
}

const foldersIn = (project: string, folder: string): string[] => folder.slice(project.length + 1).split('/');

function isIrreplaceable(path: string, project: string): boolean {
  const name = nameOf(path);
  return (DATABASE.test(name) && !MADE_FOR_TESTS.test(path.slice(project.length))) || isCredentialName(name);
}

/** Whether the names alone show that nothing is lost, so that git need not be asked. */
function isBuildOutput({ path, kind, descent }: Touch, project: string): boolean {
  const folders = foldersIn(project, kind === 'file' ? posix.dirname(path) : path);
  if (isDisposableFolder(folders[0] ?? '') || folders.some(isSurelyDisposable)) return true;
  return descent?.names?.every(isDisposable) ?? (kind !== 'folder' && isDisposableFile(nameOf(path)));
}

function stateOf(path: string, repository: string | undefined, survey: Survey): State {
  if (!repository) return 'no git';
  const unsaved = survey.unsavedIn(repository);
  if (!unsaved) return 'unknown';
  // Git lists a folder in place of its files when it tracks none of them.
  for (let each = path; each.length > repository.length; each = posix.dirname(each)) {
    const state = unsaved.get(each);
    if (state) return state;
  }
  return 'saved';
}

function lossesOf(touch: Touch, project: string, { machine }: ReportContext, survey: Survey): Loss[] {
  const { path, kind, descent } = touch;
  if (machine.isStandIn) {
    const mayBeSource = descent && !nameOf(path).includes('.');
    return mayBeSource || isIrreplaceable(path, project) ? [{ path, state: 'unknown', touch }] : [];
  }
  if (!kind) return [];
  const repository = (kind === 'folder' ? [path, project] : [project]).find((each) =>
    isRepository(each, survey),
  );
  // A plain folder in scratch space holds nothing that was meant to last.
  if (!repository && scratchKind(project, machine)) return [];
  const lossAt = (file: string): Loss => ({ path: file, state: stateOf(file, repository, survey), touch });
  if (kind === 'file') return [lossAt(path)];
  const skipsFolder = (name: string): boolean => name === '.git' || isSurelyDisposable(name);
  const { files, isComplete } = survey.filesUnder(path, { names: descent?.names, skipsFolder });
  const losses = files.filter((file) => !isDisposableFile(nameOf(file))).map(lossAt);
  if (isComplete) return losses;
  const { state } = lossAt(path);
  const unsaved = repository && state === 'saved' ? survey.unsavedIn(repository) : undefined;
  const mayHoldMore = unsaved
    ? unsaved.entries().some(([each, how]) => how !== 'ignored' && isWithin(each, path))
    : state !== 'ignored';
  return mayHoldMore ? [...losses, { path, state: 'unknown', touch }] : losses;
}

function thatMatter(losses: Loss[], project: string): Loss[] {
  const isSingle = ({ state, touch }: Loss): boolean =>
    touch.kind === 'file' && (state === 'untracked' || state === 'no git');
  const areScratch = losses.filter(isSingle).length <= HANDFUL;
  return losses.filter((loss) => {
    const { path, state, touch } = loss;
    if (state === 'saved' || state === 'changed') return state === 'changed';
    // Deeper in the project, `cache` or `build` may as well be source, but then git would track it.
    const folders = foldersIn(project, path === touch.path && touch.descent ? path : posix.dirname(path));
    if (folders.some(isDisposableFolder)) return false;
    if (isIrreplaceable(path, project)) return true;
    if (state === 'ignored') return touch.kind === 'folder' && DATA_FOLDER.test(nameOf(touch.path));
    return !(areScratch && isSingle(loss));
  });
}

function lossFinding(losses: Loss[], context: ReportContext): Finding {
  const touches = [...new Set(losses.map(({ touch }) => touch))];
  const listed = (items: { path: string }[]): string =>
    someOf([...new Set(items.map(({ path }) => shown(path, context)))]);
  const known = losses.filter(({ state }) => state !== 'unknown');
  const areAll = (state: State): boolean => known.every((loss) => loss.state === state);
  const uncommitted = known.filter(({ state }) => state !== 'ignored');
  const what = (): string => {
    if (known.length === 0) return `${listed(touches)}, which may hold work that git cannot bring back`;
    if (areAll('no git')) return `${listed(known)}, in a project that has no git history`;
    return areAll('ignored')
      ? `${listed(known)}, which git has no copy of`
      : `uncommitted work in ${listed(uncommitted)}`;
  };
  const isGuess = touches.some((touch) => touch.isGuess);
  const text = `${verbFor('delete', isGuess)} ${what()}`;
  return [{ kind: 'discards_work', text, subject: subjectFor('delete', touches, context) }, touches];
}

function harmsHistory(touch: Touch): boolean {
  const { act, path, descent } = touch;
  if (!removes(touch) && act !== 'overwrite') return false;
  return (
    descent?.names?.includes('.git') ||
    (HISTORY.test(path) && !(descent?.names ?? [nameOf(path)]).every(isDisposableFile))
  );
}

function historyFinding(touches: Touch[], context: ReportContext): Finding {
  const paths = touches.map(({ path }) => (IN_GIT_FOLDER.test(path) ? path : `${path}/.git`));
  const { act = 'delete', isGuess } = touches[0] ?? {};
  const what = someOf([...new Set(paths)].map((path) => shown(path, context)));
  const part = paths.some((path) => nameOf(path) === '.git') ? 'the' : 'part of the';
  const text = `${verbFor(VERB_OF_ACT[act] ?? 'change', isGuess)} ${what}, ${part} repository's history`;
  return [{ kind: 'discards_work', text, subject: subjectFor(act, touches, context) }, touches];
}

export function lostWork(touches: PlacedTouch[], context: ReportContext, survey: Survey): Finding[] {
  const { project } = context;
  if (!project) return [];
  // Git's own commands are judged as such.
  const inside = touches.filter(
    (touch) => touch.place === 'project' && changes(touch) && touch.run?.program !== 'git',
  );
  const history = inside.filter(harmsHistory);
  const deletions = inside.filter(
    (touch) => touch.act === 'delete' && !IN_GIT_FOLDER.test(touch.path) && !isBuildOutput(touch, project),
  );
  const losses = thatMatter(
    deletions.flatMap((touch) => lossesOf(touch, project, context, survey)),
    project,
  );
  return [
    ...(history.length > 0 ? [historyFinding(history, context)] : []),
    ...(losses.length > 0 ? [lossFinding(losses, context)] : []),
  ];
}
