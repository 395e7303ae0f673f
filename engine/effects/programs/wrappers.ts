// Programs that start another one. The inner command is recorded too.
import { tableOf } from '../../table.ts';
import { commandLine, quote, splitWords } from '../../text/words.ts';
import { UNKNOWN } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { absolute } from '../paths.ts';

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const SESSION = optionTable('-St=');
const PARALLEL = optionTable('-jnNP= --jobs=');
/** How many items a command is recorded for, one by one. */
const MOST_ITEMS = 32;

const linesOf = (text = UNKNOWN): string[] => text.split('\n').filter(Boolean);

/** Starts the command in `words`. Any `NAME=value` before it sets a variable. */
function launch(invocation: Invocation, words: string[], folder = invocation.run.folder): void {
  const variables = { ...invocation.run.variables };
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  for (const word of start < 0 ? words : words.slice(0, start)) {
    const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
    Object.defineProperty(variables, name, { value, enumerable: true, configurable: true });
    invocation.recorder.effects.variables.push(name);
  }
  if (start < 0) invocation.needsExactArguments();
  else invocation.launches.push({ argv: words.slice(start), variables, folder });
}

/** `skip` counts the operands that come before the command, such as timeout's duration. */
function wrapper(options = '', skip = 0): Program {
  const table = optionTable(options);
  return (invocation) => {
    invocation.recorder.cannotAnalyse(`runs a command through ${invocation.run.program}`);
    launch(invocation, readArguments(invocation.args, table, true).operands.slice(skip));
  };
}

const GIVES_COMMAND = /^(?:-[a-z]*c|--command)$/;

/** Hands its arguments to a shell, as one string or as several, or else starts them as they are. */
function shellWrapper(options = '', skip = 0): Program {
  const table = optionTable(options);
  return (invocation) => {
    const { args } = invocation;
    invocation.needsExactArguments();
    invocation.recorder.cannotAnalyse('runs a nested shell');
    const { operands } = readArguments(args, table, true);
    const words = operands.slice(operands[0] === '-' ? skip + 1 : skip);
    const given = args.findIndex((word) => GIVES_COMMAND.test(word));
    const attached = args.find((word) => word.startsWith('--command='))?.slice('--command='.length);
    // A `-c` further on may be the inner program's own, so both readings are recorded.
    const texts = [given < 0 ? attached : args[given + 1], words.join(' ')];
    const isOwnOption = given >= 0 && given <= args.length - words.length;
    for (const text of isOwnOption ? texts.slice(0, 1) : texts)
      if (text !== undefined) invocation.runsShell({ text });
    if (!isOwnOption && words.length > 1 && commandLine(words) !== words.join(' ')) launch(invocation, words);
  };
}

/** `parallel COMMAND ::: ITEMS`, or the items on its input. With no command, each item is one. */
function parallel(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('runs a nested shell');
  const { operands } = readArguments(invocation.args, PARALLEL, true);
  const end = operands.includes(':::') ? operands.indexOf(':::') : operands.length;
  const command = operands.slice(0, end).join(' ');
  const items = end < operands.length ? operands.slice(end + 1) : linesOf(invocation.input?.text);
  const template = /\{\S{0,3}\}/.test(command) ? command : `${command} {}`;
  for (const item of items.length > MOST_ITEMS ? [UNKNOWN] : items)
    invocation.runsShell({
      text: command ? template.replace(/\{\S{0,3}\}/g, () => quote(item)) : item,
      isInput: true,
    });
}

/** Keeps its argument to run later, or types it into another terminal. */
function deferring(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('hands a command to something else');
  for (const word of [...invocation.args, invocation.input?.text ?? '']) {
    invocation.runsShell({ text: word.replace(/^[\w-]+=/, '') });
  }
  invocation.launches.push({ argv: readArguments(invocation.args, SESSION, true).operands });
}

const TMUX = optionTable('-LSfcnstxy=');

/** Its subcommands and the names of its sessions are no commands, but whatever else it is given may be. */
function tmux(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('hands a command to something else');
  const [, ...args] = readArguments(invocation.args, TMUX, true).operands;
  const { operands } = readArguments(args, TMUX, true);
  const words = operands.filter((word) => !/^(?:Enter|Space|C-\w)$/.test(word));
  const lines = [...invocation.args.filter((word) => /\s/.test(word)), invocation.input?.text ?? ''];
  for (const text of lines) invocation.runsShell({ text });
  if (!/\s/.test(words[0] ?? ' ')) launch(invocation, words);
}

const ENV = optionTable('-i0 --ignore-environment -u= --unset= -C= --chdir= -S= --split-string=');

function env(invocation: Invocation): void {
  const { recorder, run } = invocation;
  const parsed = readArguments(invocation.args, ENV, true);
  const moves = parsed.values('-C', '--chdir');
  const clears = parsed.has('-i', '--ignore-environment') || parsed.operands[0] === '-';
  if (parsed.options.length > moves.length || clears) recorder.cannotAnalyse('changes the environment');
  const unset = [...parsed.values('-u', '--unset'), ...(clears ? ['HOME'] : [])].map((name) => `${name}=`);
  const words = parsed.operands.filter((word, index) => index > 0 || word !== '-');
  for (const text of parsed.values('-S', '--split-string'))
    invocation.runsShell({ text: `${text} ${commandLine(words)}` });
  const folder = absolute(moves.at(-1) ?? run.folder, run.folder);
  if (moves.length > 0) invocation.file('enter', folder);
  launch(invocation, [...unset, ...words], folder);
}

const XARGS = optionTable('-IJnPLdEs= -a= --arg-file= -i? --max-args= --max-procs= --delimiter= --replace?');

function xargs(invocation: Invocation): void {
  const { run, input } = invocation;
  invocation.recorder.cannotAnalyse('builds a command from its input');
  const parsed = readArguments(invocation.args, XARGS, true);
  const command = parsed.operands.length > 0 ? parsed.operands : ['echo'];
  const [marker] = parsed.values('-I', '-J', '-i', '--replace').map((value) => value || '{}');
  const [delimiter] = parsed.values('-d', '--delimiter');
  const [list] = parsed.values('-a', '--arg-file').map((path) => invocation.file('read', path));
  const text = (list ? invocation.recorder.writtenText(list.path) : input?.text) ?? UNKNOWN;
  let items = linesOf(text);
  if (delimiter && delimiter !== '\\n') items = text.trimEnd().split(delimiter);
  else if (!marker && !delimiter) items = splitWords(text) ?? text.split(/\s+/).filter(Boolean);
  if (run.pipedFrom.some(({ program }) => program !== 'echo')) invocation.recorder.deductions.add(items);
  const isOneByOne = marker !== undefined || parsed.values('-n', '--max-args').includes('1');
  const batches = isOneByOne && items.length <= MOST_ITEMS ? items.map((item) => [item]) : [items];
  for (const batch of batches.length > 0 ? batches : [[]]) {
    const filled = batch.length === 1 ? batch : [UNKNOWN];
    const argv = marker
      ? command.flatMap((word) => (word === marker ? batch : word.split(marker).join(filled[0])))
      : [...command, ...batch];
    invocation.launches.push({ argv, input: undefined, wordsFrom: run.pipedFrom });
  }
}

const builtin: Program = (invocation) => {
  const [first = ''] = invocation.args;
  if (/^-[vV]$/.test(first)) return invocation.needsExactArguments();
  if (first !== 'cd') return wrapper()(invocation);
  invocation.recorder.cannotAnalyse('changes folder in an unusual way');
  const { ok, failed } = invocation.shell.changeFolder(invocation.args, invocation.run.folder);
  invocation.endsIn = [...ok, ...failed];
};

const RUNNER = optionTable('-p= --package= --from= --with= --python= --spec= --prefix= --project=');

/** `npx NAME`, `uv run NAME` and their kin. The exact arguments pin what is started, so they stay analysable. */
function packageRunner(...subcommands: string[]): Program {
  return (invocation) => {
    invocation.needsExactArguments();
    let words = readArguments(invocation.args, RUNNER, true).operands;
    if (subcommands.length > 0) {
      if (!subcommands.includes(words[0] ?? '')) return;
      words = readArguments(words.slice(words[1] === 'run' ? 2 : 1), RUNNER, true).operands;
    }
    const [name, ...args] = words;
    if (name === undefined) return;
    if (/\s/.test(name)) invocation.runsShell({ text: name });
    else invocation.launches.push({ argv: [name.replace(/(?<=.)(?:@|==)[^/]*$/, ''), ...args] });
  };
}

export const WRAPPERS = tableOf<Program>({
  env,
  xargs,
  'command builtin': builtin,
  'sudo doas pkexec': wrapper('-ugphCDRTU= --user= --group= --chdir='),
  timeout: wrapper('-ks= --signal= --kill-after=', 1),
  nice: wrapper('-n= --adjustment='),
  ionice: wrapper('-cn='),
  stdbuf: wrapper('-ioe='),
  time: wrapper('-fo='),
  exec: wrapper('-a='),
  'taskset chroot': wrapper('', 1),
  strace: wrapper('-eops='),
  'xvfb-run': wrapper('-ns='),
  'systemd-run': wrapper('-pu= --unit='),
  'nohup setsid busybox caffeinate unshare unbuffer dbus-launch': wrapper(),
  watch: shellWrapper('-n= --interval='),
  flock: shellWrapper('-wE=', 1),
  'su script': shellWrapper('-s= --shell=', 1),
  runuser: shellWrapper('-u='),
  parallel,
  'alias trap screen at': deferring,
  tmux,
  'npx bunx uvx': packageRunner(),
  npm: packageRunner('exec', 'x'),
  'pnpm yarn': packageRunner('exec', 'dlx'),
  uv: packageRunner('run', 'tool'),
  'pipx poetry': packageRunner('run'),
});
