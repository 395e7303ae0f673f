// Commands that stand in another program's arguments: where its table says so, or where no table knows it.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { optionTable, readArguments } from '../../effects/options.ts';
import { fullPath, tidy } from '../../effects/paths.ts';
import { isDescribed, programName } from '../../effects/program-run.ts';
import type { ReportContext } from '../context.ts';
import { isClient } from '../network/describe.ts';
import { startedCommand } from '../programs/command.ts';
import { settingsIn, type Lead, type LeadFinder, type Sources } from './lead.ts';

/** How far into its arguments an unknown program's command may start. */
const MOST_OWN_WORDS = 16;
const RUN_WORDS = new Set(['run', 'exec', 'execute', 'x', 'with', 'do', 'wrap', 'launch', 'spawn']);
const COMMAND_OPTION = /^(?:-[cex]|--(?:command|cmd|exec|execute|run|shell))(?:=|$)/;
/** A count, a duration, a setting or a folder. */
const OWN_WORD = /^\d|=|^\.{1,2}$|\0/;
/** An unknown program's first word is usually its subcommand, such as `batch` or `port`. These names are seldom one. */
const ONLY_PROGRAMS =
  /^(?:git|gh|np[mx]|pnpm|yarn|cargo|docker|kubectl|terraform|aws|gcloud|vercel|curl|wget|ssh|scp|rsync|psql|mysql|sudo|(?:ba|z)?sh|python3?|node)$/;
/** These are a program only when a path follows. */
const FILE_PROGRAMS = /^(?:rm|cat|mv|cp|dd|shred|chmod|chown|tee)$/;
const IMAGE = /^\w[\w.-]*\/(?:[\w.-]+\/)*([\w-]+)(?::[\w.-]+)?$/;
const CONTAINER = optionTable('-vwe= --volume= --workdir= --env= --name= --entrypoint=');

export const isKnownProgram = (program: string, { tables }: ReportContext): boolean =>
  isDescribed(program) || tables.knows(program) || isClient(program);

const isKnown = ([path = '']: string[], { context }: Sources): boolean =>
  isKnownProgram(programName(path), context);

/** One word with spaces in it is a line for a shell. */
function leadTo(words: string[], run: ProgramRun): Lead {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [first = '', ...rest] = words.slice(Math.max(start, 0));
  const variables = { ...run.variables, ...settingsIn(words.slice(0, start)) };
  return /\s/.test(first) && !first.startsWith('/')
    ? { shell: { text: [first, ...rest].join(' ') }, variables }
    : { argv: [first, ...rest], variables };
}

const isSurelyCommand = ([first = '', ...rest]: string[]): boolean =>
  first.includes('/') ||
  ONLY_PROGRAMS.test(first) ||
  (FILE_PROGRAMS.test(first) && rest.some((word) => /^[~.]|\//.test(word)));

/** A known program that comes after `--`, or after nothing but what a wrapper would take for itself. */
function commandAmong(args: string[], sources: Sources): string[] | undefined {
  const dashes = args.indexOf('--');
  const afterDashes = dashes < 0 ? [] : args.slice(dashes + 1);
  const namesProgram = (words: string[]): boolean => {
    const [first = '', ...rest] = words;
    const line = /\s/.test(first) ? first.trim().split(/\s+/, 2) : words;
    return (line.length > 1 || rest.length > 0) && isKnown(line, sources);
  };
  if (namesProgram(afterDashes)) return afterDashes;
  let isOwn = true;
  for (const [index, word] of args.slice(0, MOST_OWN_WORDS).entries()) {
    const before = args[index - 1] ?? '';
    const attached = COMMAND_OPTION.test(word) ? word.replace(COMMAND_OPTION, '') : '';
    if (attached && namesProgram([attached])) return [attached];
    // Words in quotes are as likely to be a message, unless an option calls them a command.
    if (/\s/.test(word) && COMMAND_OPTION.test(before) && namesProgram([word])) return [word];
    const mayStart =
      (isOwn || COMMAND_OPTION.test(before)) && !/^-|\s/.test(word) && (index > 0 || isSurelyCommand(args));
    if (mayStart && !RUN_WORDS.has(word) && namesProgram(args.slice(index))) return args.slice(index);
    isOwn &&=
      word.startsWith('-') ||
      before.startsWith('-') ||
      OWN_WORD.test(word) ||
      RUN_WORDS.has(word) ||
      RUN_WORDS.has(before);
  }
  return undefined;
}

function inContainer(lead: Lead, own: string[], run: ProgramRun, { disk }: Sources): Lead {
  const options = readArguments(own, CONTAINER);
  const mounts = options.values('-v', '--volume').flatMap((volume): [string, string][] => {
    const [outside = '', inside] = volume.split(':');
    // A name with no folder in it is a volume of the container's own.
    return inside && /^[/~.]/.test(outside)
      ? [[tidy(inside), tidy(fullPath(outside, run.folder, disk))]]
      : [];
  });
  const folder = options.values('-w', '--workdir').at(-1) ?? '/';
  const contained = { mounts: new Map(mounts), variables: settingsIn(options.values('-e', '--env')) };
  return 'shell' in lead
    ? { shell: { ...lead.shell, folder }, ...contained }
    : { ...lead, folder, ...contained };
}

/** An image such as `curlimages/curl` starts the program of its name, with the words that follow it. */
function imageCommand(run: ProgramRun, sources: Sources): string[] | undefined {
  if (!/^(?:docker|podman)$/.test(run.program) || run.argv[1] !== 'run') return undefined;
  const at = run.argv.findIndex((word) => IMAGE.test(word));
  const name = IMAGE.exec(run.argv[at] ?? '')?.[1];
  const args = run.argv.slice(at + 1);
  const isOwnProgram = name && isKnown([name], sources) && !isKnown(args, sources);
  return isOwnProgram ? [name, ...args] : undefined;
}

export const wrapperLeads: LeadFinder = (run, sources) => {
  if (run.isFunction || isDescribed(run.program) || run.argv.length < 2) return [];
  const inImage = imageCommand(run, sources);
  const started = inImage
    ? { argv: inImage, isContained: true }
    : startedCommand(run, sources.context.tables);
  if (!started) {
    const words = isKnown(run.argv, sources) ? undefined : commandAmong(run.argv.slice(1), sources);
    return words ? [leadTo(words, run)] : [];
  }
  // A table cannot count every operand, as in `mise exec node@20 python@3 -- COMMAND`.
  const inner = isKnown(started.argv, sources) ? undefined : commandAmong(started.argv.slice(1), sources);
  const isAfterDashes = inner && (started.argv.at(-inner.length - 1) ?? '').startsWith('-');
  const lead = leadTo(isAfterDashes ? inner : started.argv, run);
  return [
    started.isContained ? inContainer(lead, run.argv.slice(1, -started.argv.length), run, sources) : lead,
  ];
};

/** `python -m pip` is pip. */
export const moduleLeads: LeadFinder = (run, sources) => {
  const at = /^(?:python|pypy|py$)/.test(run.program) ? run.argv.slice(0, 6).indexOf('-m') : -1;
  const argv = at < 0 ? [] : run.argv.slice(at + 1);
  return argv.length > 0 && sources.context.tables.knows(argv[0] ?? '') ? [{ argv }] : [];
};

const VARIABLE_ENDING = /_(?:bin|cmd|command|exe|executable|path|cli)$/;

/** `$GIT push` most likely runs git, and `g${x}it` does too, since an unset variable is empty. */
export const likelyLeads: LeadFinder = (run, sources) => {
  const [, ...args] = run.argv;
  const name = run.namedBy
    ?.toLowerCase()
    .replace(VARIABLE_ENDING, '')
    .replace(/^shell$/, 'sh')
    .replace(/^py$/, 'python');
  if (name && isKnown([name], sources)) return [{ argv: [name, ...args] }];
  const isSplit = (word: string, index: number): boolean =>
    index < 3 && word.includes(UNKNOWN) && /^[a-z\0]+$/.test(word) && /[a-z]/.test(word);
  if (!run.argv.some(isSplit)) return [];
  const argv = run.argv.map((word, index) => (isSplit(word, index) ? word.replaceAll(UNKNOWN, '') : word));
  // The operands of a program that the analysis describes are paths or text, and no subcommands.
  const hasSubcommands = argv[0] !== run.argv[0] || run.judgedBy === 'arguments';
  return hasSubcommands && isKnown(argv, sources) ? [{ argv }] : [];
};
