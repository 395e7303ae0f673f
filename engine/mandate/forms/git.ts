// Staging any files, committing with any message, and looking at any revision.
import { optionTable, readArguments } from '../../effects/options.ts';
import { absolute } from '../../effects/paths.ts';
import { DIFFS, HISTORY } from '../../effects/programs/git.ts';
import { tableOf } from '../../table.ts';
import { isOrdinaryTree, readKnown, type FormSubject } from './operands.ts';

export const GIT_HISTORY = 'git <history>';

const GLOBAL = optionTable('-C= -P --no-pager --no-optional-locks');
const ADD = optionTable('-AuvN --all --update --verbose --intent-to-add');
const COMMIT = optionTable('-aq -m= --all --quiet --message=');

const CHANGES = `${DIFFS} -bWR -MC? -SG= --word-diff? --function-context --ignore-all-space --find-renames? --no-renames
  --raw --no-ext-diff --compact-summary`;
const COMMITS = `${HISTORY} -E --not --ancestry-path --topo-order --date-order --cherry-pick --right-only --full-history
  --all-match --invert-grep --follow --parents --source --count --abbrev?`;

const LOOKS = tableOf({
  'log show rev-list': optionTable(`${CHANGES} ${COMMITS}`),
  diff: optionTable(`${CHANGES} --cached --staged --merge-base --quiet --exit-code --check`),
  'diff-tree': optionTable(`${CHANGES} -r --no-commit-id --root`),
  blame: optionTable('-wsel -L= --porcelain --line-porcelain --date='),
  'merge-base': optionTable('-a --all --is-ancestor --fork-point'),
  'ls-tree': optionTable('-rdtl --name-only --long'),
  'cat-file': optionTable('-ptse'),
  'show-ref name-rev cherry': optionTable('-v --heads --tags --name-only'),
  'for-each-ref': optionTable('--format= --sort= --count= --contains? --merged? --no-merged?'),
  'stash:list stash:show reflog:show worktree:list': optionTable(`${DIFFS} -# -n= --oneline --porcelain`),
});

/** Git expands the wildcards and magic of a pathspec itself, so they could reach a credential unseen. */
const isPlainPathspec = (operand: string, subject: FormSubject): boolean =>
  !/^:|[*?[\\]/.test(operand) && isOrdinaryTree(operand, subject);

function stagesOrdinaryFiles(args: string[], subject: FormSubject): boolean {
  const parsed = readKnown(args, ADD);
  if (!parsed) return false;
  // With no path, `-A` stages the whole repository, which may begin above this folder.
  const isAtTop = () => subject.disk.locate(absolute('.git', subject.folder)).kind !== undefined;
  if (parsed.operands.length === 0) return isAtTop() && isPlainPathspec('.', subject);
  return parsed.operands.every((operand) => isPlainPathspec(operand, subject));
}

function commitForms(args: string[]): string[] {
  const parsed = readArguments(args, COMMIT);
  if (!parsed.understood || parsed.operands.length > 0 || !parsed.has('-m', '--message')) return [];
  return [`git commit ${parsed.has('-a', '--all') ? '-am' : '-m'} <text>`];
}

function onlyLooks([subcommand = '', ...rest]: string[], subject: FormSubject): boolean {
  const nested = LOOKS.get(`${subcommand}:${rest[0]}`);
  const table = nested ?? (subcommand.includes(':') ? undefined : LOOKS.get(subcommand));
  const parsed = table && readKnown(rest.slice(nested ? 1 : 0), table);
  // `HEAD:path` names a file in a revision.
  const pathIn = (operand: string): string => /^[^:]+:(.+)$/.exec(operand)?.[1] ?? operand;
  return parsed?.operands.every((operand) => isPlainPathspec(pathIn(operand), subject)) ?? false;
}

export function gitForms(subject: FormSubject): string[] {
  const { argv, folder, disk } = subject;
  const global = readArguments(argv.slice(1), GLOBAL, true);
  const target = global.values('-C').reduce((from, to) => absolute(to, from), folder);
  if (!global.understood || disk.locate(target).path !== folder) return [];
  const [subcommand, ...args] = global.operands;
  if (subcommand === 'add') return stagesOrdinaryFiles(args, subject) ? ['git add <paths>'] : [];
  if (subcommand === 'commit') return commitForms(args);
  return onlyLooks(global.operands, subject) ? [GIT_HISTORY] : [];
}
