// The builtins that set variables or aliases, and those that move the shell.
import { tableOf } from '../../table.ts';
import { UNKNOWN, type ProgramRun } from '../effects.ts';
import type { SimpleCommand, Stdin } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { absolute, nameOf, tidy } from '../paths.ts';
import type { Recorder } from '../recorder.ts';
import { FRESH_NAME } from './printed.ts';
import type { FoldersAfter, Walker } from './scope.ts';
import { formatted } from './text-tools.ts';
import { ARGUMENTS, USUAL_SEPARATORS, type ShellVariables } from './variables.ts';

interface BuiltinCall {
  args: string[];
  variables: ShellVariables;
  walker: Walker;
  /** The runs whose output is in the arguments. */
  from: ProgramRun[];
  input?: Stdin;
  /** The value of IFS for this command. */
  separators?: string;
}

/** The folders that `pushd` has left, the latest first. No real variable can have this name. */
const PUSHED_FOLDERS = 'pushed folders';
const READ = optionTable('-adnNptu=');

function* assignmentsIn(args: string[]): Generator<[name: string, value: string]> {
  for (const word of args) {
    const equals = word.indexOf('=');
    if (equals > 0) yield [word.slice(0, equals), word.slice(equals + 1)];
  }
}

function read({ args, variables, input, separators = USUAL_SEPARATORS }: BuiltinCall): void {
  const parsed = readArguments(args, READ);
  const names = parsed.operands.length > 0 ? parsed.operands : ['REPLY'];
  const raw = parsed.has('-n', '-N', '-u') ? UNKNOWN : (input?.text?.split('\n', 1)[0] ?? UNKNOWN);
  const line = parsed.has('-r') ? raw : raw.replace(/\\(.?)/g, '$1');
  const [separator = '\n'] = separators;
  const fields = separator === ' ' ? line.trim().split(/\s+/) : line.split(separator);
  for (const name of parsed.values('-a')) variables.set(name, fields, input?.from);
  names.forEach((name, index) => {
    const value = index < names.length - 1 ? fields[index] : fields.slice(index).join(separator);
    variables.set(name, value || (line.includes(UNKNOWN) ? UNKNOWN : ''), input?.from);
  });
}

function set({ args, variables, from }: BuiltinCall): void {
  const end = args.indexOf('--');
  if (end >= 0 || /^[^-+]/.test(args[0] ?? '')) variables.set(ARGUMENTS, args.slice(end + 1), from);
}

function shift({ args: [count = '1'], variables }: BuiltinCall): void {
  const before = variables.lookUp(ARGUMENTS);
  if (before)
    variables.set(ARGUMENTS, /^\d+$/.test(count) ? before.items.slice(+count) : [UNKNOWN], before.from);
}

const BUILTINS = tableOf<(call: BuiltinCall) => void>({
  read,
  set,
  shift,
  'mapfile readarray': ({ args, variables, input }) =>
    variables.set(
      args.at(-1) ?? 'MAPFILE',
      (input?.text ?? UNKNOWN).split('\n').filter(Boolean),
      input?.from,
    ),
  getopts: ({ args: [, name = ''], variables }) => variables.set(name, UNKNOWN),
  printf: ({ args: [option, name = '', ...rest], variables, from }) => {
    if (option === '-v') variables.set(name, formatted(rest) ?? UNKNOWN, from);
  },
  unset: ({ args, variables }) => {
    for (const name of args.includes('-f') ? [] : args) variables.set(name, []);
  },
  alias: ({ args, walker }) => {
    for (const [name, value] of assignmentsIn(args)) walker.functions.aliases.set(name, value);
  },
});

/** Whether a command does no more than choose when the shell stops or waits, or make it show each command. */
export const onlySteers = (argv: string[]): boolean =>
  /^(?:set\n(?:[-+](?:[eEux]+|[eEux]*o\n(?:pipefail|errexit|nounset|xtrace))\n)+|exit\n(?:\d{1,3}\n)?|wait\n)$/.test(
    argv.map((word) => `${word.replaceAll('\n', ' ')}\n`).join(''),
  );

export function runBuiltin(walker: Walker, command: SimpleCommand): void {
  const { argv, input, wordsFrom: from = [] } = command;
  const builtin = BUILTINS.get(argv[0] ?? '');
  if (!builtin) return;
  const { variables, deductions } = walker.recorder;
  const separators = command.variables.IFS ?? variables.get('IFS');
  const { changes } = variables.trial(() =>
    builtin({ args: argv.slice(1), variables, walker, from, input, separators }),
  );
  variables.merge([changes]);
  for (const name of changes.keys()) deductions.variables.add(name);
}

/** `export "A=b"`, which the parser takes for a word and not for an assignment. */
export function declareWords(words: string[], variables: ShellVariables, from: ProgramRun[]): void {
  for (const [name, value] of assignmentsIn(words)) variables.set(name, value, from);
}

/** The folder that `popd` goes back to, if this call has left one with `pushd`. */
export function popFolder([name]: string[], variables: ShellVariables): string[] | undefined {
  const [top, ...rest] = (name === 'popd' && variables.lookUp(PUSHED_FOLDERS)?.items) || [];
  if (top === undefined) return undefined;
  variables.set(PUSHED_FOLDERS, rest);
  return [top];
}

export function changeFolder(argv: string[], folder: string, recorder: Recorder): FoldersAfter {
  const operands = argv.slice(1).filter((word) => !/^(?:-[LP]|--)$/.test(word));
  const [target = recorder.disk.home] = operands;
  if (argv[0] !== 'cd' || argv.length > 2 || /^[-+]/.test(target))
    recorder.cannotAnalyse('changes folder in an unusual way');
  if (argv[0] === 'pushd')
    recorder.variables.set(PUSHED_FOLDERS, [
      folder,
      ...(recorder.variables.lookUp(PUSHED_FOLDERS)?.items ?? []),
    ]);
  if (target.includes(UNKNOWN) || target === '-' || (folder === UNKNOWN && !target.startsWith('/'))) {
    recorder.file('enter', target.replace(/^-$/, UNKNOWN), folder);
    const previous = recorder.variables.get('OLDPWD') ?? recorder.effects.startsIn[0] ?? UNKNOWN;
    recorder.variables.set('OLDPWD', folder);
    return { ok: [target === '-' ? previous : UNKNOWN], failed: [folder] };
  }
  recorder.variables.set('OLDPWD', folder);
  // Bash takes `..` off the path as written, and asks the disk only if that leads nowhere.
  const logical = tidy(absolute(recorder.disk.spell(target), folder));
  const physical = recorder.locate(target, folder);
  const isPlain = recorder.locate(logical, folder).path === physical.path;
  const reached = isPlain ? [logical] : [logical, physical.path];
  if (recorder.deductions.areIn(target)) for (const path of reached) recorder.deductions.folders.add(path);
  const mayBeGone = recorder.effects.files.some(({ access }) => access === 'delete');
  for (const path of reached) recorder.file('enter', path, folder);
  const isFresh =
    nameOf(logical).includes(FRESH_NAME) && recorder.effects.runs.some(({ program }) => program === 'mktemp');
  const isCertain = (physical.kind === 'folder' || isFresh) && isPlain && !mayBeGone && operands.length < 2;
  return { ok: reached, failed: isCertain ? [] : [folder] };
}
