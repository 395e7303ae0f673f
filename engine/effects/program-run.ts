// Records one command, by its entry in the tables or as an unknown program.
import { tableOf } from '../table.ts';
import { quote } from '../text/words.ts';
import { mayBeFile } from './disk.ts';
import { UNKNOWN, type ProgramRun } from './effects.ts';
import {
  FollowingRecorder,
  Invocation,
  type Program,
  type ShellContext,
  type ShellText,
  type SimpleCommand,
} from './invocation.ts';
import { expandHome, nameOf } from './paths.ts';
import { applyPatch } from './programs/apply-patch.ts';
import { FILE_PROGRAMS } from './programs/files.ts';
import { find } from './programs/find.ts';
import { git } from './programs/git.ts';
import { INTERPRETER_PROGRAMS } from './programs/interpreters.ts';
import { curl, wget } from './programs/network.ts';
import { openssl } from './programs/openssl.ts';
import { awk, jq, sed } from './programs/scripted-filters.ts';
import { TEXT_PROGRAMS } from './programs/text.ts';
import { WRAPPERS } from './programs/wrappers.ts';
import type { Recorder } from './recorder.ts';
import { noteCopies } from './shell/printed.ts';
import { ARGUMENTS } from './shell/variables.ts';
import { messageAt, spell } from './spelling.ts';
import { HAS_SCHEME } from './urls.ts';

/** To teach the analysis a program, add it to one of these tables. Any other is judged by its exact arguments. */
const PROGRAMS = new Map([
  ...TEXT_PROGRAMS,
  ...FILE_PROGRAMS,
  ...INTERPRETER_PROGRAMS,
  ...WRAPPERS,
  ...tableOf<Program>({
    sed,
    'awk gawk mawk': awk,
    jq,
    find,
    git,
    curl,
    wget,
    openssl,
    'apply_patch applypatch': applyPatch,
  }),
]);

const programOf = (name: string): Program | undefined =>
  PROGRAMS.get(name) ?? PROGRAMS.get(name.replace(/[\d.]+$/, ''));

const MOST_EXPANDED = 64;
const SYSTEM_PROGRAM = /^(?:\/usr)?\/bin\/[^/]+$/;
const HARMLESS_VARIABLE = /^(?:LC_[A-Z]+|LANG|TZ|NO_COLOR|COLUMNS)=[\w+-][\w+-]*(?:\/\w+|\.[\w-]+)?$/;

export const isDescribed = (program: string): boolean => programOf(program) !== undefined;

export function programName(path: string): string {
  return nameOf(path.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, '');
}

/** Any argument of an unknown program may be a path or an address, alone or after `=` or `@`. */
function recordNamed(invocation: Invocation, wildcards: SimpleCommand['wildcards']): void {
  const { recorder, run } = invocation;
  for (const word of [...invocation.args, ...Object.values(run.variables)]) {
    const value = word.replace(/^(?:[\w.-]{1,64}=|-[a-zA-Z](?=[/~.]))?@?/, '');
    if (value.startsWith('-') || value.includes('\n')) continue;
    if (HAS_SCHEME.test(value)) {
      if (!/\s/.test(value)) recorder.contact('GET', value, run.folder);
      continue;
    }
    const effect = invocation.file('name', expandHome(value, recorder.disk.home));
    if (effect) run.named.push(effect);
    if (mayBeFile(effect?.kind) && wildcards.has(word)) invocation.file('read', word);
  }
}

function runOf(launch: SimpleCommand, { origin }: Recorder): ProgramRun {
  const { argv, variables, folder, input, wildcards, namedBy, isFunction } = launch;
  const { redirected = [], wordsFrom = [], startedBy = origin.startedBy } = launch;
  const holdsUnknown = argv.some((word) => word.includes(UNKNOWN));
  return {
    program: programName(argv[0] ?? ''),
    argv,
    spelled: [],
    variables,
    folder,
    judgedBy: 'effects',
    words: [],
    flags: [],
    named: [],
    files: [],
    contacts: [],
    redirected,
    wildcards: wildcards.size > 0 ? [...new Set(wildcards.values())] : [],
    expands: [...(launch.expands ?? []), ...((holdsUnknown && startedBy?.expands) || [])].slice(
      0,
      MOST_EXPANDED,
    ),
    namedBy,
    isFunction,
    startedBy,
    isContained: origin.mounts && true,
    isFromDisk: origin.isFromDisk,
    pipedFrom: input?.from ?? [],
    wordsFrom: origin.wordsFrom?.length ? [...new Set([...origin.wordsFrom, ...wordsFrom])] : wordsFrom,
    stdin: input?.text,
  };
}

/** Records what the program does itself, leaving out whatever it starts. */
function describe(invocation: Invocation, launch: SimpleCommand): void {
  const { recorder, run, input } = invocation;
  const { program, variables, folder } = run;
  const [path = ''] = run.argv;
  if (path.includes(UNKNOWN) || folder === UNKNOWN)
    recorder.cannotAnalyse('runs a program that is only known when it runs');

  const isElsewhere = path.includes('/') && !SYSTEM_PROGRAM.test(path);
  if (isElsewhere) invocation.file('run', path);
  const isAsNamed = !isElsewhere && nameOf(path) === program;
  const own = isAsNamed ? invocation.shell.programOf?.(program) : undefined;
  if (!own && !(isAsNamed && PROGRAMS.has(program))) invocation.needsExactArguments();
  (own ?? programOf(program))?.(invocation);
  invocation.actsOnListedFiles();

  for (const [name, value] of Object.entries(variables)) {
    if (HARMLESS_VARIABLE.test(`${name}=${value}`)) continue;
    invocation.needsRule([program], []);
    run.flags.push(`${name}=${value}`);
  }
  if (run.judgedBy === 'arguments') {
    run.spelled = spell(run.argv, launch.wildcards);
    if (run.argv.some((_, index) => messageAt(run.argv, index))) recorder.effects.holdsContent = true;
    if (invocation.launches.length === 0) recordNamed(invocation, launch.wildcards);
    if (input && !invocation.inputIsData)
      recorder.notLiteral(`feeds input to ${quote(program.slice(0, 40))}`);
  }
}

/** Walks text that a program hands to a shell. */
export function walkShellText(invocation: Invocation, shellText: ShellText): void {
  const { shell, recorder, run, input } = invocation;
  const { variables } = recorder;
  const { text, folder = run.folder, args, isInSameShell, isInput } = shellText;
  const walk = (): string[] => {
    // A variable that `env` takes away is empty here. Its old value is the worse case.
    for (const [name, value] of Object.entries(run.variables))
      if (value) variables.set(name, value, run.wordsFrom);
    return shell.nested(() => shell.script(text, [folder], isInput ? undefined : input));
  };
  if (isInSameShell) {
    invocation.endsIn = args ? variables.withArguments(args.slice(1), run.wordsFrom, walk) : walk();
    return;
  }
  variables.trial(() => {
    const [name = run.program, ...rest] = args ?? [];
    variables.set('0', name);
    variables.set('BASH_SOURCE', name);
    variables.set(ARGUMENTS, rest, run.wordsFrom);
    walk();
  });
}

function startOthers(invocation: Invocation, launch: SimpleCommand): void {
  const { shell, recorder, run } = invocation;
  const { runs } = recorder.effects;
  for (const text of invocation.shellTexts) walkShellText(invocation, text);
  for (const inner of invocation.launches) {
    const first = runs.length;
    const command = { ...launch, startedBy: run, namedBy: undefined, isFunction: undefined, ...inner };
    const endsIn = shell.nested(() => runCommand(shell, command));
    invocation.endsIn ??= endsIn;
    for (const started of run.judgedBy === 'arguments' ? runs.slice(first) : []) {
      started.isInner = true;
      run.named = run.named.concat(started.named);
    }
  }
}

/** Returns where the command leaves the shell, if it moves it. */
export function runCommand(shell: ShellContext, launch: SimpleCommand): string[] | undefined {
  const { recorder } = shell;
  if (launch.argv.length === 0) return undefined;
  const run = runOf(launch, recorder);
  recorder.step(
    (run.argv.length >> 4) + ((run.pipedFrom.length + run.wordsFrom.length + run.redirected.length) >> 5),
  );
  const { runs, files, contacts } = recorder.effects;
  const [firstFile, firstContact] = [files.length, contacts.length];
  runs.push(run);
  const invocation = new Invocation(shell, run, launch.input);
  describe(invocation, launch);
  run.files = [...run.redirected, ...files.slice(firstFile)];
  run.contacts = [...(launch.connected ?? []), ...contacts.slice(firstContact)];
  const startsOthers = invocation.launches.length + invocation.shellTexts.length > 0;
  if (startsOthers)
    recorder.from({ startedBy: run, wordsFrom: run.wordsFrom }, () => startOthers(invocation, launch));
  else if (!run.isFunction) shell.print(shell.outputOf(invocation));
  noteCopies(invocation);
  if (recorder instanceof FollowingRecorder) recorder.follow(invocation);
  return invocation.endsIn;
}
