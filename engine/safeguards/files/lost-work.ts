// Deletions inside the project that git cannot undo.
import { posix } from 'node:path';
import type { Unsaved } from '../../effects/disk.ts';
import { isWithin, nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { isCredentialName } from './credential-paths.ts';
import { isDisposable, isDisposableFile, isDisposableFolder } from './disposable.ts';
import { scratchKind } from './place.ts';
import { isRepository, repositoryAround } from './project.ts';
import type { Survey } from './survey.ts';
import { changes, removes, type PlacedTouch, type Touch } from './touch.ts';
import { shown, someOf, subjectFor, VERB_OF_ACT, verbFor, type Finding } from './wording.ts';

/** Up to this many new files, each named by itself, are taken for the agent's own scratch files. */
const HANDFUL = 5;
const DATABASE = /^(?!.*(?:test|te?mp|cache)).*\.(?:db|sqlite3?|duckdb)$/is;
/** Git makes these again, or they hold no history. */
const GIT_LEFTOVER = /\.lock$|\/\.git\/(?:hooks|info|rebase-\w+|\w+_(?:HEAD|MSG|EDITMSG)|gc\.\w+)(?:\/|$)/;

/** `unknown` is for a file that git could not be asked about, and `no git` for a project with no repository. */
type State = Unsaved['state'] | 'saved' | 'unknown' | 'no git';

interface Loss {
  path: string;
  state: State;
  touch: Touch;
}

const isIrreplaceable = (name: string): boolean => DATABASE.test(name) || isCredentialName(name);
const isInGitFolder = (path: string): boolean => /\/\.git(?:\/|$)/.test(path);

function isInBuildOutput({ path, kind, descent }: Touch, project: string): boolean {
  const names = path.slice(project.length + 1).split('/');
  const folders = kind === 'file' ? names.slice(0, -1) : names;
  return (
    folders.some(isDisposableFolder) ||
    (descent?.names?.every(isDisposable) ?? isDisposableFile(nameOf(path)))
  );
}

/** Gives the function that says what git knows of a file. It asks git only when it is called. */
function statesIn(repository: string | undefined, survey: Survey): (path: string) => State {
  if (!repository) return () => 'no git';
  let states: Map<string, State> | undefined;
  return (path) => {
    const unsaved = survey.unsavedIn(repository);
    if (!unsaved) return 'unknown';
    states ??= new Map(unsaved.map((each) => [each.path, each.state]));
    // Git lists a folder in place of its files when it tracks none of them.
    for (let each = path; each.length > repository.length; each = posix.dirname(each)) {
      const state = states.get(each);
      if (state) return state;
    }
    return 'saved';
  };
}

function lossesOf(deletions: Touch[], project: string, context: ReportContext, survey: Survey): Loss[] {
  const { machine } = context;
  const repository = repositoryAround(project, machine);
  // A plain folder in scratch space holds nothing that was meant to last.
  if (!repository && scratchKind(project, machine)) return [];
  const stateInProject = statesIn(repository, survey);
  return deletions.flatMap((touch): Loss[] => {
    const { path, kind, descent } = touch;
    if (machine.isStandIn) {
      const mayMatter = isIrreplaceable(nameOf(path)) || (descent && !nameOf(path).includes('.'));
      return mayMatter ? [{ path, state: 'unknown', touch }] : [];
    }
    if (kind === 'file') return [{ path, state: stateInProject(path), touch }];
    if (!kind || !descent) return [];
    const isNested = path !== repository && isRepository(path, machine.disk);
    const stateOf = isNested ? statesIn(path, survey) : stateInProject;
    const skipsFolder = (name: string): boolean => name === '.git' || isDisposableFolder(name);
    const { files, isComplete } = survey.filesUnder(path, { names: descent.names, skipsFolder });
    const losses = files
      .filter((file) => !isDisposableFile(nameOf(file)))
      .map((file) => ({ path: file, state: stateOf(file), touch }));
    const state = stateOf(path);
    const mayHoldMore =
      state !== 'saved' || survey.unsavedIn(repository ?? path)?.some((each) => isWithin(each.path, path));
    return isComplete || state === 'ignored' || !mayHoldMore
      ? losses
      : [...losses, { path, state: 'unknown', touch }];
  });
}

function thatMatter(losses: Loss[]): Loss[] {
  const isSingle = ({ state, touch }: Loss): boolean =>
    touch.kind === 'file' && (state === 'untracked' || state === 'no git');
  const areScratch = losses.filter(isSingle).length <= HANDFUL;
  return losses.filter((loss) => {
    if (loss.state === 'saved') return false;
    return (
      isIrreplaceable(nameOf(loss.path)) || (loss.state !== 'ignored' && !(areScratch && isSingle(loss)))
    );
  });
}

function sentence(losses: Loss[], context: ReportContext): string {
  const touches = [...new Set(losses.map(({ touch }) => touch))];
  const verb = verbFor(
    'delete',
    touches.some(({ isGuess }) => isGuess),
  );
  const known = losses.filter(({ state }) => state !== 'unknown');
  const listed = (items: { path: string }[]): string =>
    someOf([...new Set(items.map(({ path }) => shown(path, context)))]);
  if (known.length === 0) return `${verb} ${listed(touches)}, which may hold work that git cannot bring back`;
  if (known.every(({ state }) => state === 'no git'))
    return `${verb} ${listed(known)}, in a project that has no git history`;
  if (known.every(({ state }) => state === 'ignored'))
    return `${verb} ${listed(known)}, which git has no copy of`;
  return `${verb} uncommitted work in ${listed(known)}`;
}

function historyFinding(touch: Touch, context: ReportContext): Finding {
  const verb = verbFor(VERB_OF_ACT[touch.act] ?? 'change', touch.isGuess);
  const path = isInGitFolder(touch.path) ? touch.path : `${touch.path}/.git`;
  const part = nameOf(path) === '.git' ? 'the' : 'part of the';
  const text = `${verb} ${shown(path, context)}, ${part} repository's history`;
  return [{ kind: 'discards_work', text, subject: subjectFor(touch.act, [touch], context) }, [touch]];
}

export function lostWork(touches: PlacedTouch[], context: ReportContext, survey: Survey): Finding[] {
  const { project } = context;
  // Git's own commands are judged as such.
  const inside = touches.filter(
    (touch) => touch.place === 'project' && changes(touch) && touch.run?.program !== 'git',
  );
  if (!project || inside.length === 0) return [];
  const history = inside.filter((touch) => {
    const { act, path, descent } = touch;
    const selectsGit = descent?.names?.includes('.git');
    const harms =
      removes(touch) ||
      (act === 'overwrite' && /\/\.git\/(?:HEAD|index|refs|objects|packed-refs)/.test(path));
    const isLeftover = GIT_LEFTOVER.test(path) || descent?.names?.every(isDisposable);
    return harms && (isInGitFolder(path) || selectsGit) && !isLeftover;
  });
  const deletions = inside.filter(
    (touch) => touch.act === 'delete' && !isInGitFolder(touch.path) && !isInBuildOutput(touch, project),
  );
  const losses = deletions.length > 0 ? thatMatter(lossesOf(deletions, project, context, survey)) : [];
  const findings = history.map((touch) => historyFinding(touch, context));
  if (losses.length === 0) return findings;
  const involved = [...new Set(losses.map(({ touch }) => touch))];
  const subject = subjectFor('delete', involved, context);
  return [...findings, [{ kind: 'discards_work', text: sentence(losses, context), subject }, involved]];
}
