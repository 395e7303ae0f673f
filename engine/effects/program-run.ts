// Records one command, by its entry in the tables or as an unknown program.
import { tableOf } from '../table.ts';
import { quote } from '../text/words.ts';
import { mayBeFile } from './disk.ts';
import { UNKNOWN, type ProgramRun } from './effects.ts';
import { Invocation, type SimpleCommand, type Program, type ShellContext } from './invocation.ts';
import { expandHome, nameOf } from './paths.ts';
import { FILE_PROGRAMS } from './programs/files.ts';
import { find } from './programs/find.ts';
import { git } from './programs/git.ts';
import { INTERPRETER_PROGRAMS } from './programs/interpreters.ts';
import { curl, wget } from './programs/network.ts';
import { openssl } from './programs/openssl.ts';
import { awk, jq, sed } from './programs/scripted-filters.ts';
import { TEXT_PROGRAMS } from './programs/text.ts';
import { WRAPPERS } from './programs/wrappers.ts';
import { HAS_SCHEME } from './urls.ts';

/** To teach the analysis a program, add it to one of these tables. Any other is judged by its exact arguments. */
const PROGRAMS = new Map([
  ...TEXT_PROGRAMS,
  ...FILE_PROGRAMS,
  ...INTERPRETER_PROGRAMS,
  ...WRAPPERS,
  ...tableOf<Program>({ sed, 'awk gawk mawk': awk, jq, find, git, curl, wget, openssl }),
]);

const SYSTEM_PROGRAM = /^(?:\/usr)?\/bin\/[^/]+$/;
const HARMLESS_VARIABLE = /^(?:LC_[A-Z]+|LANG|TZ|NO_COLOR|COLUMNS)=[\w+-][\w+-]*(?:\/\w+|\.[\w-]+)?$/;

/** Options whose value is a message: it is new every time, and never stored. */
const MESSAGE_OPTIONS: [command: RegExp, option: RegExp][] = [
  [/^git (?:commit|tag|stash)\b/, /^(?:-a?m|--message)$/],
  [/^(?:gh|glab) (?:issue|pr|mr|release)\b/, /^(?:--body|--title|--notes|--comment|--description)$/],
];

export function programName(path: string): string {
  return nameOf(path.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, '');
}

function spell({ argv, wildcards }: SimpleCommand, invocation: Invocation): string[] {
  const start = argv.slice(0, 2).join(' ');
  const takesMessage = MESSAGE_OPTIONS.find(([command]) => command.test(start))?.[1];
  return argv.flatMap((word, index) => {
    const previous = argv[index - 1] ?? '';
    const option = word.split('=', 1)[0] ?? '';
    if (takesMessage?.test(previous) || (option !== word && takesMessage?.test(option))) {
      invocation.recorder.effects.holdsContent = true;
      return takesMessage.test(previous) ? '<text>' : `${option}=<text>`;
    }
    // A matched name that starts with a dash would be taken for an option, so it stays in sight.
    const wildcard = word.startsWith('-') ? undefined : wildcards.get(word);
    if (wildcard === undefined) return quote(word);
    return wildcards.get(previous) === wildcard ? [] : quote(wildcard);
  });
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

/** Returns where the command leaves the shell, if it moves it. */
export function runCommand(shell: ShellContext, launch: SimpleCommand): string[] | undefined {
  const { recorder } = shell;
  const { argv, variables, folder, input } = launch;
  const [path] = argv;
  if (path === undefined) return undefined;
  recorder.step(argv.length >> 4);
  const program = programName(path);
  const run: ProgramRun = {
    program,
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
    startedBy: launch.startedBy,
    pipedFrom: input?.from ?? [],
    wordsFrom: launch.wordsFrom ?? [],
    stdin: input?.text,
  };
  const { runs, files, contacts } = recorder.effects;
  const [firstFile, firstContact] = [files.length, contacts.length];
  runs.push(run);
  const invocation = new Invocation(shell, run, input);
  if (path.includes(UNKNOWN) || folder === UNKNOWN)
    recorder.cannotAnalyse('runs a program that is only known when it runs');

  const isElsewhere = path.includes('/') && !SYSTEM_PROGRAM.test(path);
  if (isElsewhere) invocation.file('run', path);
  const describe = PROGRAMS.get(program) ?? PROGRAMS.get(program.replace(/[\d.]+$/, ''));
  const isGenuine = !isElsewhere && nameOf(path) === program && PROGRAMS.has(program);
  if (!isGenuine) invocation.needsExactArguments();
  describe?.(invocation);
  invocation.actsOnListedFiles();

  for (const [name, value] of Object.entries(variables)) {
    if (HARMLESS_VARIABLE.test(`${name}=${value}`)) continue;
    invocation.needsRule([program], []);
    run.flags.push(`${name}=${value}`);
  }
  if (run.judgedBy === 'arguments') {
    run.spelled = spell(launch, invocation);
    if (invocation.launches.length === 0) recordNamed(invocation, launch.wildcards);
    if (input && !invocation.inputIsData)
      recorder.cannotAnalyse(`feeds input to ${quote(program.slice(0, 40))}`);
  }
  run.files = [...(launch.redirected ?? []), ...files.slice(firstFile)];
  run.contacts = contacts.slice(firstContact);
  for (const inner of invocation.launches) {
    const first = recorder.effects.runs.length;
    const endsIn = shell.nested(() => runCommand(shell, { ...launch, startedBy: run, ...inner }));
    invocation.endsIn ??= endsIn;
    for (const started of run.judgedBy === 'arguments' ? recorder.effects.runs.slice(first) : []) {
      started.isInner = true;
      run.named = run.named.concat(started.named);
    }
  }
  return invocation.endsIn;
}
