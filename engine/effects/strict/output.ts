// What a program is sure to print. Unlike `printedBy`, it never offers what is only likely.
import { posix } from 'node:path';
import { tableOf } from '../../table.ts';
import { UNKNOWN } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { withoutFolderOptions } from '../programs/git.ts';
import { findUpwards } from '../upwards.ts';
import { dateOutput } from './date.ts';
import { HASH, HASH_FIRST, isKnown, listingIn, NUMBER, REF } from './stand-ins.ts';

/** Without the last line's end. Undefined where it is not sure. */
type Printer = (invocation: Invocation, line: string) => string | undefined;

const MOST_COUNTED = 100;
const isPlainPath = (word = '-'): boolean => word !== '' && !/^-|[\0*?[]|\/(?:\/|$)/.test(word);
/** Words as one text, in which a space stands only between them. */
const lineOf = (words: string[]): string => words.map((word) => word.replaceAll(' ', '_')).join(' ');
const readsNoFile = ({ run }: Invocation): boolean =>
  run.files.every((file) => run.redirected.includes(file));

/** A filter that only drops or reorders whole lines keeps what is known about each. */
const keepsLines =
  (options: RegExp): Printer =>
  (invocation, line) => {
    const lines = invocation.input?.text?.slice(0, -1) ?? '';
    const isListed = lines === HASH || lines === HASH_FIRST || listingIn(lines) !== undefined;
    return isListed && options.test(line) && readsNoFile(invocation) ? lines : undefined;
  };

/** Its operands are names and not paths, which `rev-parse` would print as they are. */
const NAMES = String.raw`(?: (?:HEAD|@\{u\}|main|master|origin/\w+)[~^\d]*)+`;
const PRINTS_HASHES = new RegExp(
  String.raw`^(?:rev-parse(?: --short| --verify| -q)*${NAMES}|merge-base(?: \w[\w./~^-]*){2})$`,
);
const PRINTS_REF =
  /^(?:branch --show-current|rev-parse --abbrev-ref HEAD|describe(?: --(?:tags|always|long|abbrev=\d+))*)$/;
/** A hash, and perhaps fields that hold no line break. */
const HASH_FORMAT = /^--(?:format=|pretty=t?format:)%[Hh]((?: (?:%s|%[ac][neirs]|[-|]))*)$/;
const CHOOSES_COMMITS =
  /^(?:[^-]|-\d+$|-n\d*$|--(?:all|reverse|no-merges|merges|first-parent|)$|--(?:since|after|until|before|author|grep|max-count|skip)=)/;

/** What `git log` and `git rev-list` print, if one option at most does more than choose the commits. */
function history(subcommand: string, args: string[]): string | undefined {
  const [option, other] = args.filter((word) => !CHOOSES_COMMITS.test(word));
  if (option === undefined) return subcommand === 'rev-list' ? HASH : undefined;
  if (other !== undefined || args.slice(0, args.indexOf(option)).includes('--')) return undefined;
  if (subcommand === 'rev-list') return option === '--count' ? NUMBER : undefined;
  const fields = HASH_FORMAT.exec(option)?.[1];
  return fields === undefined ? undefined : fields ? HASH_FIRST : HASH;
}

function git({ args, run, recorder }: Invocation): string | undefined {
  const [, subcommand = '', ...rest] = withoutFolderOptions(run.argv);
  if (subcommand === 'log' || subcommand === 'rev-list') return history(subcommand, rest);
  const line = lineOf([subcommand, ...rest]);
  if (PRINTS_HASHES.test(line)) return HASH;
  if (PRINTS_REF.test(line)) return REF;
  if (lineOf(args) !== 'rev-parse --show-toplevel') return undefined;
  // Inside `.git` it fails, and prints nothing.
  const folder = recorder.locate('.', run.folder).path;
  return /\/\.git(?:\/|$)/i.test(folder) ? undefined : findUpwards(['.git'], folder, recorder.disk)?.folder;
}

function seq({ args }: Invocation): string | undefined {
  if (!/^(?:[1-9]\d{0,8}|0)(?: [1-9]\d{0,8})?$/.test(lineOf(args))) return undefined;
  const [first = 1, last = 0] = (args.length > 1 ? args : ['1', ...args]).map(Number);
  if (last < first || last - first >= MOST_COUNTED) return undefined;
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).join('\n');
}

const PRINTERS = tableOf<Printer>({
  // Shells disagree about echo's options and backslashes.
  echo: ({ args }, line) => (/^-|[\\\0*?[]/.test(line) ? undefined : args.join(' ')),
  printf: ({ args: [format = '', ...rest] }) =>
    /^(?:[\w .]|\\n)*\\n$/.test(format) && rest.length === 0
      ? format.slice(0, -2).replaceAll('\\n', '\n')
      : undefined,
  cat: ({ args, input }) =>
    args.length === 0 && input?.text?.endsWith('\n') ? input.text.slice(0, -1) : undefined,
  pwd: ({ args, run }) => (args.length === 0 ? run.folder : undefined),
  dirname: ({ args }) =>
    args.length === 1 && isPlainPath(args[0]) ? posix.dirname(args[0] ?? '') : undefined,
  basename: ({ args }) => {
    const [path = '', suffix = ''] = args;
    if (args.length > 2 || !args.every(isPlainPath) || args.length === 0) return undefined;
    const name = posix.basename(path);
    return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  },
  date: ({ args, recorder: { disk } }) =>
    args.every(isKnown) && disk.clock ? dateOutput(args, disk.clock()) : undefined,
  seq,
  git,
  gh: (_, line) =>
    /^(?:pr|issue) view (?:\d+ )?--json number (?:--jq|-q) \.number$/.test(line) ? NUMBER : undefined,
  wc: (_, line) => (/^-[lwcm]$/.test(line) ? NUMBER : undefined),
  'head tail': keepsLines(/^(?:-(?:n ?)?\d+)?$/),
  'sort uniq': keepsLines(/^(?:-[ru]+)?$/),
  grep: (invocation, line) =>
    /^-[iEFv]*c[iEFv]*(?: [^-\s\0][^\s\0]*){1,2}$/.test(line)
      ? NUMBER
      : keepsLines(/^(?:-[iEFv]+ )?[^-\s\0]\S*$/)(invocation, line),
});

export function sureOutput(invocation: Invocation): string {
  const { run, args } = invocation;
  const isDescribed = run.judgedBy !== 'arguments' || /^(?:git|gh)$/.test(run.argv[0] ?? '');
  // What a wildcard matches may change before the command runs.
  const hasMatches = run.wildcards.length > 0;
  const isPlain = isDescribed && !hasMatches && Object.keys(run.variables).length === 0;
  const text = isPlain ? PRINTERS.get(run.program)?.(invocation, lineOf(args)) : undefined;
  return `${text ?? UNKNOWN}\n`;
}
