// The git commands that lose changes, stashes or commits for good.
import type { Unsaved } from '../../effects/disk.ts';
import { UNKNOWN } from '../../effects/effects.ts';
import { absolute, nameOf } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';
import { isDisposable } from '../files/disposable.ts';
import { someOf } from '../files/wording.ts';
import { mayHoldCommits, mayHoldWork } from './at-risk.ts';
import type { GitCall } from './calls.ts';
import { readGit } from './command.ts';
import { hasRef } from './repository.ts';

/** What happens, and the words that tell it from the subcommand's other uses. */
type Discard = [text: string, words: string[]] | undefined | false;

const MOST_BRANCHES = 20;
const ALL_CHANGES = 'Discards any uncommitted changes';
const isEverything = (path: string): boolean => /^(?:\.\/?|:\/|\*)$/.test(path);

/** Files from another commit also replace untracked files that have the same names. */
const replacedBy = (source = 'HEAD'): Unsaved['state'][] =>
  source === 'HEAD' ? ['changed'] : ['changed', 'untracked'];

function overwrites(paths: string[], git: GitCall, source?: string): Discard {
  const isAll = paths.length === 0 || paths.some(isEverything);
  return (
    mayHoldWork(replacedBy(source), paths, git) && [
      isAll ? ALL_CHANGES : `${ALL_CHANGES} to ${someOf(paths)}`,
      ['--', ...paths],
    ]
  );
}

const switchesByForce = (git: GitCall): Discard =>
  mayHoldWork(replacedBy(git.operands[0]), [], git) && [ALL_CHANGES, ['--force', ...git.operands]];

/** `git checkout NAME` switches to a branch of that name if there is one, and otherwise overwrites the path. */
function isPath(word: string, { folder, context: { machine } }: GitCall): boolean {
  const { disk, isStandIn } = machine;
  if (isEverything(word) || /[*?]/.test(word)) return true;
  if (word.includes(UNKNOWN) || folder.includes(UNKNOWN)) return false;
  if (isStandIn) return /\.[a-z]+$|\/$/i.test(word);
  return disk.locate(absolute(word, folder)).kind !== undefined && !hasRef(`heads/${word}`, folder, disk);
}

/** `checkout -B`, `switch -C` and `branch -f` leave behind the commits that only the branch had. */
function resetsBranch(name: string | undefined, start: string | undefined, git: GitCall): Discard {
  const exists = name !== undefined && hasRef(`heads/${name}`, git.folder, git.context.machine.disk);
  return (
    exists &&
    mayHoldCommits(name, git) && [
      `Resets the branch ${name}, dropping any commits that only it has`,
      ['--force', name, start ?? 'HEAD'],
    ]
  );
}

function checkout(git: GitCall): Discard {
  const { has, operands, paths } = git;
  // Taking one side of a conflict loses nothing, since both sides are commits.
  if (has('--ours', '--theirs', '-m', '--merge')) return undefined;
  if (paths?.length || has('-p', '--patch') || git.values('--pathspec-from-file').length > 0)
    return overwrites(paths ?? [], git, operands.length > (paths?.length ?? 0) ? operands[0] : undefined);
  const forced = has('-f', '--force') && switchesByForce(git);
  if (forced || has('-b', '-B', '--orphan', '-t', '--track', '--detach'))
    return forced || resetsBranch(git.values('-B')[0], operands[0], git);
  const [first = '', ...rest] = operands;
  if (operands.length > 0 && isPath(first, git)) return overwrites(operands, git);
  return rest.length > 0 && overwrites(rest, git, first);
}

function clean(git: GitCall): Discard {
  const { has, operands } = git;
  const isBuildOutput =
    operands.length > 0 && operands.every((path) => isDisposable(nameOf(path.replace(/\/$/, ''))));
  if (has('-n', '--dry-run') || isBuildOutput) return undefined;
  // What only the user's own list ignores is reported as untracked, so `-X` may delete such files too.
  const states: Unsaved['state'][] = has('-x', '-X') ? ['untracked', 'ignored'] : ['untracked'];
  if (!mayHoldWork(states, operands.length > 0 ? operands : ['.'], git)) return undefined;
  const which = has('-x') ? 'untracked and ignored' : has('-X') ? 'ignored' : 'untracked';
  const where = operands.length === 0 || operands.some(isEverything) ? '' : ` in ${someOf(operands)}`;
  const flags = ['-x', '-X', '-d'].filter((flag) => has(flag));
  return [`Deletes any ${which} files${where}`, [...flags, ...operands]];
}

function branch(git: GitCall): Discard {
  const { has, operands } = git;
  const isForced = has('-f', '--force');
  if (has('-r', '--remotes')) return undefined;
  if (has('-D') || (isForced && has('-d', '--delete')))
    return (
      (operands.length > MOST_BRANCHES || operands.some((name) => mayHoldCommits(name, git))) && [
        `Deletes the ${operands.length > 1 ? 'branches' : 'branch'} ${someOf(operands)}, merged or not`,
        ['-D', ...operands],
      ]
    );
  // `git branch -M main` is how every guide names the first branch, so only replacing another one counts.
  if (has('-M', '-C')) return operands.length > 1 && resetsBranch(operands[1], operands[0], git);
  return isForced && resetsBranch(operands[0], operands[1], git);
}

function stash({ operands: [action, entry] }: GitCall): Discard {
  if (action === 'clear') return ['Deletes every stash', [action]];
  return (
    action === 'drop' && [
      `Deletes ${entry ? `the stash ${entry}` : 'the latest stash'}`,
      [action, entry ?? 'stash@{0}'],
    ]
  );
}

function reset(git: GitCall): Discard {
  const [target = 'HEAD'] = git.operands;
  if (!git.has('--hard')) return undefined;
  if (target !== 'HEAD')
    return [`Resets to ${target}, discarding any uncommitted changes`, ['--hard', target]];
  return mayHoldWork(['changed'], [], git) && [ALL_CHANGES, ['--hard', target]];
}

/** `git diff | git apply -R` takes back the changes that the diff shows. */
function apply(git: GitCall): Discard {
  if (!git.has('-R', '--reverse') || git.has('--cached', '--check', '--stat')) return undefined;
  const diff = [...git.run.pipedFrom, ...git.run.wordsFrom]
    .filter(({ program }) => program === 'git')
    .map(({ argv }) => readGit(argv.slice(1)))
    .find(({ subcommand }) => subcommand === 'diff');
  const paths = diff?.paths ?? diff?.operands.filter((word) => isPath(word, git));
  return paths && overwrites(paths, git);
}

function worktree(git: GitCall): Discard {
  const [action, path = ''] = git.operands;
  if (action !== 'remove' || !git.has('-f', '--force')) return undefined;
  const folder = absolute(path, git.folder);
  // Git also takes the last part of a work tree's path for the whole.
  const isFound = git.context.machine.disk.locate(`${folder}/.git`).kind === 'file';
  if (isFound && !mayHoldWork(['changed', 'untracked'], [], { ...git, folder })) return undefined;
  return [`Removes the work tree ${path}, with any uncommitted changes`, [action, '--force', path]];
}

const PRUNES: Discard = ['Deletes for good the commits that no branch holds', []];
const REWRITES: Discard = ["Rewrites the repository's history", []];

export const DISCARDS = tableOf<(git: GitCall) => Discard>({
  checkout,
  clean,
  branch,
  stash,
  reset,
  apply,
  worktree,
  restore: (git) =>
    (git.has('-W', '--worktree') || !git.has('-S', '--staged')) &&
    !git.has('--ours', '--theirs') &&
    overwrites(git.operands, git, git.values('-s', '--source')[0]),
  switch: (git) =>
    (git.has('-f', '--force', '--discard-changes') && switchesByForce(git)) ||
    resetsBranch(git.values('-C', '--force-create')[0], git.operands[0], git),
  rm: (git) =>
    git.has('-f', '--force') &&
    !git.has('--cached', '-n', '--dry-run') &&
    mayHoldWork(['changed'], git.operands, git) && [
      `Deletes ${someOf(git.operands)}, with any uncommitted changes`,
      ['--force', ...git.operands],
    ],
  'checkout-index': (git) =>
    git.has('-f', '--force') && !git.has('--prefix') && overwrites(git.operands, git),
  'read-tree': ({ has }) => has('--reset') && has('-u') && [ALL_CHANGES, ['--reset']],
  submodule: ({ has, operands: [action = '', ...paths] }) =>
    /^(?:deinit|update)$/.test(action) &&
    has('-f', '--force') && [`${ALL_CHANGES} in submodules`, [action, '--force', ...paths]],
  reflog: ({ has, operands: [action = ''] }) =>
    /^(?:expire|delete|drop)$/.test(action) &&
    !has('-n', '--dry-run') && ['Erases the reflog, by which lost commits are found again', [action]],
  gc: ({ has, run }) => has('--prune') && !run.argv.includes('--prune=never') && PRUNES,
  prune: ({ has }) => !has('-n', '--dry-run') && PRUNES,
  'update-ref': ({ has, operands: [ref = ''] }) => has('-d') && [`Deletes the ref ${ref}`, ['-d', ref]],
  'filter-branch': () => REWRITES,
  'filter-repo': ({ has }) => !has('--analyze', '--dry-run') && REWRITES,
});
