// Programs that start another one. The inner command is recorded too.
import { tableOf } from '../../table.ts';
import { UNKNOWN } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { absolute } from '../paths.ts';
import { runNestedShell } from './interpreters.ts';

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const SESSION = optionTable('-St=');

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

/** Hands its arguments to a shell, as one string or as several. */
function shellWrapper(options = '', skip = 0): Program {
  const table = optionTable(options);
  return (invocation) => {
    invocation.needsExactArguments();
    const given = invocation.args.findIndex((word) => /^(?:-[a-z]*c|--command)$/.test(word));
    const words = readArguments(invocation.args, table, true).operands.slice(skip);
    runNestedShell(invocation, given >= 0 ? (invocation.args[given + 1] ?? '') : words.join(' '));
  };
}

/** Keeps its argument to run later, or types it into another terminal. */
function deferring(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('hands a command to something else');
  for (const word of [...invocation.args, invocation.input?.text ?? '']) {
    runNestedShell(invocation, word.replace(/^[\w-]+=/, ''));
  }
  invocation.launches.push({ argv: readArguments(invocation.args, SESSION, true).operands });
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
    runNestedShell(invocation, `${text} ${words.join(' ')}`);
  const folder = absolute(moves.at(-1) ?? run.folder, run.folder);
  if (moves.length > 0) invocation.file('enter', folder);
  launch(invocation, [...unset, ...words], folder);
}

const XARGS = optionTable('-InPLdEs= -a=read -i? --max-args= --max-procs= --delimiter= --replace?');

function xargs(invocation: Invocation): void {
  invocation.recorder.cannotAnalyse('builds a command from its input');
  const parsed = readArguments(invocation.args, XARGS, true);
  const fed = invocation.input?.text?.split(/\s+/).filter(Boolean) ?? [UNKNOWN];
  const [marker] = parsed.values('-I', '-i', '--replace').map((value) => value || '{}');
  const argv = marker
    ? parsed.operands.map((word) => word.split(marker).join(fed[0] ?? UNKNOWN))
    : [...parsed.operands, ...fed];
  if (parsed.operands.length > 0) invocation.launches.push({ argv, input: undefined });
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
    if (/\s/.test(name)) runNestedShell(invocation, name);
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
  'su script': shellWrapper(),
  runuser: shellWrapper('-u='),
  parallel: shellWrapper('-j='),
  'alias trap tmux screen at': deferring,
  'npx bunx uvx': packageRunner(),
  npm: packageRunner('exec', 'x'),
  'pnpm yarn': packageRunner('exec', 'dlx'),
  uv: packageRunner('run', 'tool'),
  'pipx poetry': packageRunner('run'),
});
