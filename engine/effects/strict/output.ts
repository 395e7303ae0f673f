// What a program is sure to print. Unlike `printedBy`, it never offers what is only likely.
import { posix } from 'node:path';
import { tableOf } from '../../table.ts';
import { UNKNOWN } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { withoutFolderOptions } from '../programs/git.ts';
import { findUpwards } from '../upwards.ts';
import { dateOutput } from './date.ts';
import { HASH, isKnown, listingIn, NUMBER, REF } from './stand-ins.ts';

/** Without the last line's end. Undefined where it is not sure. */
type Printer = (invocation: Invocation, args: string) => string | undefined;

const MOST_COUNTED = 100;
const isPlainPath = (word = '-'): boolean => /^[^-\0][^\0]*(?<!\/)$/.test(word) && !word.includes('//');
const readsNoFile = ({ run }: Invocation): boolean =>
  run.files.every((file) => run.redirected.includes(file));

/** A filter that only drops or reorders whole lines keeps what is known about each. */
const keepsLines =
  (options: RegExp): Printer =>
  (invocation, args) => {
    const lines = invocation.input?.text?.slice(0, -1) ?? '';
    const isListed = lines === HASH || listingIn(lines) !== undefined;
    return isListed && options.test(args) && readsNoFile(invocation) ? lines : undefined;
  };

/** Its operands are names and not paths, which `rev-parse` would print as they are. */
const NAMES = String.raw`(?: (?:HEAD|@\{u\}|main|master|origin/\w+)[~^\d]*)+`;
const PRINTS_HASHES = new RegExp(
  String.raw`^(?:rev-parse(?: --short| --verify| -q)*${NAMES}|merge-base(?: \w[\w./~^-]*){2})$`,
);
const PRINTS_REF =
  /^(?:branch --show-current|rev-parse --abbrev-ref HEAD|describe(?: --(?:tags|always|long|abbrev=\d+))*)$/;
const ONLY_HASH = /^--(?:format=|pretty=t?format:)%[Hh]$/;
const CHOOSES_COMMITS =
  /^(?:[^-]|-\d+$|-n\d*$|--(?:all|reverse|no-merges|merges|first-parent|)$|--(?:since|after|until|before|author|grep|max-count|skip)=)/;

function git({ run, recorder }: Invocation): string | undefined {
  const words = withoutFolderOptions(run.argv).slice(1);
  const [subcommand, ...args] = words;
  const line = words.join(' ');
  if (words.some((word) => !word.startsWith('--') && word.includes(' '))) return undefined;
  if (PRINTS_HASHES.test(line)) return HASH;
  if (PRINTS_REF.test(line)) return REF;
  const [option, ...others] = args.filter((word) => !CHOOSES_COMMITS.test(word));
  if (subcommand === 'rev-list')
    return option === undefined ? HASH : option === '--count' && others.length === 0 ? NUMBER : undefined;
  const isOption = !args.slice(0, args.indexOf(option ?? '')).includes('--');
  if (subcommand === 'log')
    return ONLY_HASH.test(option ?? '') && isOption && others.length === 0 ? HASH : undefined;
  if (line !== 'rev-parse --show-toplevel' || words.length !== run.argv.length - 1) return undefined;
  // Inside `.git` it fails, and prints nothing.
  const folder = recorder.locate('.', run.folder).path;
  return /\/\.git(?:\/|$)/i.test(folder) ? undefined : findUpwards(['.git'], folder, recorder.disk)?.folder;
}

function seq({ args }: Invocation): string | undefined {
  if (!/^(?:[1-9]\d{0,8}|0)(?: [1-9]\d{0,8})?$/.test(args.join(' ')) || args.join().includes(' '))
    return undefined;
  const [first = 1, last = 0] = (args.length > 1 ? args : ['1', ...args]).map(Number);
  if (last < first || last - first >= MOST_COUNTED) return undefined;
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).join('\n');
}

const PRINTERS = tableOf<Printer>({
  // Shells disagree about echo's options and backslashes.
  echo: ({ run }, args) => (/^-|[\\\0]/.test(args) || run.wildcards.length > 0 ? undefined : args),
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
  gh: (_, args) =>
    /^(?:pr|issue) view (?:\d+ )?--json number (?:--jq|-q) \.number$/.test(args) ? NUMBER : undefined,
  wc: (_, args) => (/^-[lwcm]$/.test(args) ? NUMBER : undefined),
  'head tail': keepsLines(/^(?:-(?:n ?)?\d+)?$/),
  'sort uniq': keepsLines(/^(?:-[ru]+)?$/),
  grep: (invocation, args) => {
    const [option, ...operands] = invocation.args;
    const isPattern = /^[^-\0]/.test(operands[0] ?? '');
    if (
      /^-[iEFv]*c[iEFv]*$/.test(option ?? '') &&
      isPattern &&
      /^(?:[^-\0]|$)/.test(operands[1] ?? '') &&
      operands.length <= 2
    )
      return NUMBER;
    return keepsLines(/^(?:-[iEFv]+ )?[^-\s]\S*$/)(invocation, args);
  },
});

export function sureOutput(invocation: Invocation): string {
  const { run, args } = invocation;
  const isDescribed = run.judgedBy !== 'arguments' || /^(?:git|gh)$/.test(run.argv[0] ?? '');
  const isPlain = isDescribed && Object.keys(run.variables).length === 0;
  const text = isPlain ? PRINTERS.get(run.program)?.(invocation, args.join(' ')) : undefined;
  return `${text ?? UNKNOWN}\n`;
}
