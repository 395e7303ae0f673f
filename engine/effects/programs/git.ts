// Git's subcommands that only look. Every other one, and any option not listed, needs its exact arguments.
import { UNKNOWN } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { absolute } from '../paths.ts';

const GLOBAL = optionTable(
  '-C= -P --no-pager --no-optional-locks -c=unsafe --git-dir=unsafe --work-tree=unsafe',
);
export const DIFFS = `-puwsz -U? --patch --stat? --shortstat --numstat --name-only --name-status --summary --no-patch --color?
  --no-color --diff-filter= --unified?`;
export const HISTORY = `-#i -n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= --all
  --branches? --tags? --remotes? --merges --no-merges --first-parent --reverse --oneline --graph --decorate?
  --no-decorate --abbrev-commit --pretty? --format? --date= --relative-date --left-right`;
const LOG = optionTable(`${DIFFS} ${HISTORY} --follow`);

const REFS = '-i --list --sort= --format= --contains? --merged? --no-merged? --points-at= --no-color';

const SUBCOMMANDS = new Map([
  ['log', LOG],
  ['show', LOG],
  ['diff', optionTable(`${DIFFS} --cached --staged --quiet --exit-code --check`)],
  ['status', optionTable('-sbz -u? --short --branch --long --porcelain? --untracked-files? --ignored?')],
  ['shortlog', optionTable(`${HISTORY} -sne --summary --numbered --email`)],
  ['rev-list', optionTable(`${HISTORY} --count`)],
  ['rev-parse', optionTable('-q --abbrev-ref? --short? --verify --show-toplevel --is-inside-work-tree')],
  ['describe', optionTable('--tags --always --long --dirty? --abbrev?')],
  ['branch', optionTable(`${REFS} -arv --all --remotes --verbose --show-current`)],
  ['tag', optionTable(`${REFS} -l -n?`)],
  ['ls-files', optionTable('-cdmoz --cached --modified --others --deleted --exclude-standard')],
]);

const SYNONYMS = new Map([
  ['-#', '-n'],
  ['--max-count', '-n'],
  ['--after', '--since'],
  ['--before', '--until'],
  ['--pretty', '--format'],
  ['--patch', '-p'],
  ['--staged', '--cached'],
]);

/** One spelling for the git options that mean the same. */
export function usualGitFlag(subcommand: string | undefined, flag: string): string {
  if (subcommand === 'status' && (flag === '-s' || flag === '--porcelain')) return '--short';
  return /^-\d+$/.test(flag) ? '-n' : (SYNONYMS.get(flag) ?? flag);
}

const REWRITES_FILES =
  /^(?:(?:checkout|switch|restore|pull|merge|rebase|revert|cherry-pick|apply|am)(?: |$)|stash(?! (?:list|show))|reset .*--(?:ha|me|k))/s;
const SHOWS_LINES = /^(?:-[puU]|--unified|--check)$/;
const SUMMARISES = /^--(?:(?:short|num)?stat|name-only|name-status|quiet)$/;

/** Whether it is one of the subcommands above, with no variable before it. */
export function isGitLook([program, subcommand = '']: string[], flags: string[]): boolean {
  return program === 'git' && SUBCOMMANDS.has(subcommand) && flags.every((flag) => flag.startsWith('-'));
}

/** Whether a looking subcommand shows only names, counts and commit messages, and nothing that is in a file. */
export function isGitOverview(words: string[], flags: string[]): boolean {
  const [, subcommand = ''] = words;
  if (!isGitLook(words, flags)) return false;
  if (!/^(?:log|diff|show)$/.test(subcommand)) return true;
  // `git show` prints a blob whatever its options are.
  if (subcommand === 'show' || flags.some((flag) => SHOWS_LINES.test(flag))) return false;
  return subcommand === 'log' || flags.some((flag) => SUMMARISES.test(flag));
}

/** `git -C DIR commit` as `git commit`. */
export function withoutFolderOptions(argv: string[]): string[] {
  let start = 1;
  while (argv[0] === 'git' && argv[start] === '-C') start += 2;
  return start > 1 ? ['git', ...argv.slice(start)] : argv;
}

export function git(invocation: Invocation): void {
  const { recorder, run } = invocation;
  const global = readArguments(invocation.args, GLOBAL, true);
  const [subcommand = '', ...args] = global.operands;
  const folder = global.values('-C').reduce((from, to) => absolute(to, from), run.folder);
  recorder.file('enter', folder, run.folder);
  const table = SUBCOMMANDS.get(subcommand);
  if (!global.understood || !table) invocation.needsExactArguments();
  if (!table) {
    const discards =
      subcommand === 'clean' && !args.some((word) => /^(?:-[a-z]*n[a-z]*|--dry-run)$/.test(word));
    if (discards) recorder.guessing(() => recorder.file('delete', folder, run.folder, {}));
    else if (REWRITES_FILES.test([subcommand, ...args].join(' ')))
      recorder.guessing(() => recorder.file('write', folder, run.folder, {}));
    return;
  }
  const parsed = invocation.parse(table, args);
  const flags = parsed.options.map(({ name }) => usualGitFlag(subcommand, name));
  if (subcommand === 'branch' || subcommand === 'tag') {
    // An operand is a pattern when listing, and otherwise the name of something to make.
    if (parsed.operands.length > 0 && !parsed.has('-l', '--list')) invocation.needsExactArguments();
    return invocation.needsRule(['git', subcommand], flags);
  }
  const showsContents =
    /^(?:show|diff)$/.test(subcommand) || flags.some((flag) => /^(?:-[puU]|--unified)$/.test(flag));
  const separator = args.indexOf('--');
  for (const operand of parsed.operands) {
    // `HEAD:path` prints a file, and a pathspec's wildcards and magic are git's own.
    const stored = /^[^:]*:(?:\d:)?(.+)$/.exec(operand)?.[1];
    if (/^:|[*?[]/.test(operand)) invocation.needsExactArguments();
    else if (stored) recorder.file('read', stored, folder);
    else if (
      recorder.isStrict &&
      operand.includes(UNKNOWN) &&
      !(separator >= 0 && args.includes(operand, separator))
    )
      continue;
    else if ((separator >= 0 && args.includes(operand, separator)) || recorder.locate(operand, folder).kind) {
      recorder.file(showsContents ? 'read' : 'list', operand, folder, {});
    }
  }
  invocation.needsRule(['git', subcommand], flags);
}
