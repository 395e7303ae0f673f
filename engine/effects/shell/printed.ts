// What a program prints, where the command alone tells. A substitution, a pipe or a redirection carries it on.
import { posix } from 'node:path';
import { tableOf } from '../../table.ts';
import { isChange, LIMITS, SUBSTITUTED_FILE, UNKNOWN } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { absolute, childOf, tidy } from '../paths.ts';
import { findUpwards } from '../upwards.ts';
import { decoded, formatted, translated, unescaped } from './text-tools.ts';

/** Undefined where the output is only known when it runs. */
type Printer = (invocation: Invocation) => string | undefined;

const MOST_LISTED = 200;
const MKTEMP = optionTable('-p= --tmpdir? --suffix=');
/** Stands for the letters that `mktemp` picks. No real file is expected to have it in its name. */
export const FRESH_NAME = 'XXXXXX';

const operandsOf = ({ args }: Invocation): string[] => args.filter((word) => !word.startsWith('-'));
const lines = (texts: string[]): string => texts.map((text) => `${text}\n`).join('');

function ofKnownPaths(change: (path: string, invocation: Invocation) => string): Printer {
  return (invocation) =>
    lines(
      operandsOf(invocation).map((path) => (path.includes(UNKNOWN) ? UNKNOWN : change(path, invocation))),
    );
}

/** A program that turns its input into its output. */
function filter(change: (text: string, args: string[]) => string | undefined): Printer {
  return ({ input, args, run }) => {
    const readsFile = run.files.some((file) => file.access === 'read' && !run.redirected.includes(file));
    return input?.text === undefined || input.text.includes(UNKNOWN) || readsFile
      ? undefined
      : change(input.text, args);
  };
}

const echo: Printer = ({ args }) => {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word));
  const options = (start < 0 ? args : args.slice(0, start)).join('');
  const text = start < 0 ? '' : args.slice(start).join(' ');
  return (options.includes('e') ? unescaped(text) : text) + (options.includes('n') ? '' : '\n');
};

const cat: Printer = ({ args, input, recorder, run }) => {
  const texts = (args.length > 0 ? args : ['-']).map((path) => {
    if (path === '-') return input?.text;
    const real =
      path === SUBSTITUTED_FILE ? path : recorder.written.size > 0 && recorder.locate(path, run.folder).path;
    return real ? recorder.writtenText(real) : undefined;
  });
  recorder.step(texts.reduce((length, text) => length + (text?.length ?? 0), 0) >> 8);
  return texts.map((text) => text ?? UNKNOWN).join('');
};

/** Only where it prints its own operands, as for `ls *.log`. */
const ls: Printer = (invocation) => {
  const { args, run } = invocation;
  const paths = operandsOf(invocation);
  const options = args.filter((word) => word.startsWith('-')).join('');
  const listed = run.files.filter(({ access }) => access === 'list');
  const printsOperands = options.includes('d') || listed.every(({ kind }) => kind === 'file');
  const isKnown = listed.length === paths.length && paths.length <= MOST_LISTED && /^[-1aAd]*$/.test(options);
  return isKnown && printsOperands ? lines(paths) : undefined;
};

const mktemp: Printer = ({ args, recorder }) => {
  const parsed = readArguments(args, MKTEMP);
  const [template] = parsed.operands;
  const [named] = parsed.values('-p', '--tmpdir');
  const name = `${template?.replace(/X{3,64}/, '') ?? 'tmp.'}${FRESH_NAME}${recorder.effects.runs.length}`;
  const isInTemporary = template === undefined || parsed.has('-t', '-p', '--tmpdir');
  const path = isInTemporary ? childOf(named || (recorder.variables.get('TMPDIR') ?? '/tmp'), name) : name;
  return lines([path + parsed.values('--suffix').join('')]);
};

const git: Printer = ({ args, recorder, run }) => {
  const top =
    args.join(' ') === 'rev-parse --show-toplevel' && findUpwards(['.git'], run.folder, recorder.disk);
  return top ? lines([top.folder]) : undefined;
};

const PRINTERS = tableOf<Printer>({
  echo,
  cat,
  ls,
  mktemp,
  git,
  printf: ({ args }) => (args[0] === '-v' ? '' : formatted(args.slice(args[0] === '--' ? 1 : 0))),
  pwd: ({ run }) => lines([run.folder]),
  whoami: ({ recorder }) => lines([recorder.variables.get('USER') ?? UNKNOWN]),
  dirname: ofKnownPaths((path) => posix.dirname(path)),
  basename: (invocation) => {
    const [path = '', suffix] = invocation.args;
    return /^-|\0/.test(path) ? undefined : lines([posix.basename(path, suffix)]);
  },
  'realpath readlink': ofKnownPaths((path, { run }) =>
    run.folder === UNKNOWN ? path : tidy(absolute(path, run.folder)),
  ),
  // The name stands for the path at which the program would be found.
  'which command type': (invocation) => lines(operandsOf(invocation)),
  tee: ({ input }) => input?.text,
  'base64 xxd': (invocation) =>
    filter((text, args) => decoded(invocation.run.program, args, text))(invocation),
  rev: filter((text) => text.replace(/.+/g, (line) => [...line].reverse().join(''))),
  tr: filter(translated),
  'true false : test [ export local declare readonly set unset shift read mkdir sleep': () => '',
});

export function printedBy(invocation: Invocation): string {
  const { recorder, run } = invocation;
  const text = PRINTERS.get(run.program)?.(invocation) ?? UNKNOWN;
  recorder.step(text.length >> 9);
  return text.length > LIMITS.commandLength ? UNKNOWN : text;
}

/** Notes the text that `tee`, `cp` and `mv` put in files, since a later command may run those. */
export function noteCopies({ args, input, recorder, run }: Invocation): void {
  if (!/^(?:tee|cp|mv)$/.test(run.program)) return;
  const own = run.files.slice(run.redirected.length);
  const [source, other] = own.filter(({ access }) => access === 'read');
  const isTee = run.program === 'tee';
  const text = isTee ? (input?.text ?? UNKNOWN) : source && !other && recorder.writtenText(source.path);
  if (typeof text !== 'string') return;
  const isAppended = isTee && args.some((word) => word === '-a' || word === '--append');
  for (const { access, path } of own)
    if (isChange(access) && access !== 'delete') recorder.wrote(path, text, isAppended);
}
