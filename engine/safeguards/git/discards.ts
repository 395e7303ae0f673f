// The git commands that lose changes, stashes or commits for good. None of them is said to lose what may not be there.
import { absolute, nameOf } from '../../effects/paths.ts';
import { UNKNOWN } from '../../effects/effects.ts';
import { tableOf } from '../../table.ts';
import { isDisposable } from '../files/disposable.ts';
import { someOf } from '../files/wording.ts';
import { hasRef, type GitCall } from './repository.ts';

/** What happens, and the words that tell it from the subcommand's other uses. */
type Discard = [text: string, words: string[]] | undefined | false;

const ALL_CHANGES = 'Discards any uncommitted changes';
const isEverything = (path: string): boolean => /^(?:\.\/?|:\/|\*)$/.test(path);

function overwrites(paths: string[]): Discard {
  const isAll = paths.length === 0 || paths.some(isEverything);
  return [isAll ? ALL_CHANGES : `${ALL_CHANGES} to ${someOf(paths)}`, ['--', ...paths]];
}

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
    exists && [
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
    return overwrites(paths ?? []);
  if (has('-f', '--force')) return [ALL_CHANGES, ['--force', ...operands]];
  if (has('-b', '-B', '--orphan', '-t', '--track', '--detach'))
    return resetsBranch(git.values('-B')[0], operands[0], git);
  const [first = '', ...rest] = operands;
  if (operands.length > 0 && isPath(first, git)) return overwrites(operands);
  return rest.length > 0 && overwrites(rest);
}

function clean({ has, operands }: GitCall): Discard {
  if (
    has('-n', '--dry-run') ||
    (operands.length > 0 && operands.every((path) => isDisposable(nameOf(path.replace(/\/$/, '')))))
  )
    return undefined;
  const [which, ...flags] = has('-x')
    ? ['untracked and ignored', '-x']
    : has('-X')
      ? ['ignored', '-X']
      : ['untracked'];
  const where = operands.length === 0 || operands.some(isEverything) ? '' : ` in ${someOf(operands)}`;
  return [`Deletes any ${which} files${where}`, [...flags, ...(has('-d') ? ['-d'] : []), ...operands]];
}

function branch(git: GitCall): Discard {
  const { has, operands } = git;
  const isForced = has('-f', '--force');
  if (has('-r', '--remotes')) return undefined;
  if (has('-D') || (isForced && has('-d', '--delete')))
    return [
      `Deletes the ${operands.length > 1 ? 'branches' : 'branch'} ${someOf(operands)}, merged or not`,
      ['-D', ...operands],
    ];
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

const PRUNES: Discard = ['Deletes for good the commits that no branch holds', []];
const REWRITES: Discard = ["Rewrites the repository's history", []];

export const DISCARDS = tableOf<(git: GitCall) => Discard>({
  checkout,
  clean,
  branch,
  stash,
  reset: ({ has, operands: [target = 'HEAD'] }) =>
    has('--hard') && [
      target === 'HEAD' ? ALL_CHANGES : `Resets to ${target}, discarding any uncommitted changes`,
      ['--hard', target],
    ],
  restore: ({ has, operands }) =>
    (has('-W', '--worktree') || !has('-S', '--staged')) && !has('--ours', '--theirs') && overwrites(operands),
  switch: (git) =>
    git.has('-f', '--force', '--discard-changes')
      ? [ALL_CHANGES, ['--force', ...git.operands]]
      : resetsBranch(git.values('-C', '--force-create')[0], git.operands[0], git),
  rm: ({ has, operands }) =>
    has('-f', '--force') &&
    !has('--cached', '-n', '--dry-run') && [
      `Deletes ${someOf(operands)}, with any uncommitted changes`,
      ['--force', ...operands],
    ],
  'checkout-index': ({ has, operands }) => has('-f', '--force') && !has('--prefix') && overwrites(operands),
  'read-tree': ({ has }) => has('--reset') && has('-u') && [ALL_CHANGES, ['--reset']],
  worktree: ({ has, operands: [action, path = ''] }) =>
    action === 'remove' &&
    has('-f', '--force') && [
      `Removes the work tree ${path}, with any uncommitted changes`,
      [action, '--force', path],
    ],
  submodule: ({ has, operands: [action = '', ...paths] }) =>
    /^(?:deinit|update)$/.test(action) &&
    has('-f', '--force') && [`${ALL_CHANGES} in submodules`, [action, '--force', ...paths]],
  reflog: ({ has, operands: [action = ''] }) =>
    /^(?:expire|delete|drop)$/.test(action) &&
    !has('-n', '--dry-run') && ['Erases the reflog, by which lost commits are found again', [action]],
  gc: ({ has }) => has('--prune') && PRUNES,
  prune: ({ has }) => !has('-n', '--dry-run') && PRUNES,
  'update-ref': ({ has, operands: [ref = ''] }) => has('-d') && [`Deletes the ref ${ref}`, ['-d', ref]],
  'filter-branch': () => REWRITES,
  'filter-repo': ({ has }) => !has('--analyze', '--dry-run') && REWRITES,
});
