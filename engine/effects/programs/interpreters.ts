// Shells and interpreters: what they run is on the command line, on standard input, or in a file.
import { tableOf } from '../../table.ts';
import { SUBSTITUTED_FILE } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments, type Arguments } from '../options.ts';

const SHELLS = ['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'fish', 'csh'];
const SHELL = optionTable('-oO= --rcfile=run --init-file=run');

export const isShell = (program: string): boolean => SHELLS.includes(program);

/** The text that a program is fed in place of a script's file, as far as the command spells it out. */
function runInput(invocation: Invocation, script?: string): string | undefined {
  const { recorder, run, input } = invocation;
  recorder.cannotAnalyse('runs whatever it is fed');
  run.runsInput = true;
  if (script === SUBSTITUTED_FILE) return recorder.written.get(script)?.text;
  for (const source of invocation.sources()) invocation.file('run', source.path);
  return input?.text;
}

const isInput = (script: string | undefined): script is undefined =>
  script === undefined || script === SUBSTITUTED_FILE || /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/.test(script);

/** A shell's own options, and its script with that script's arguments. `+x` is an option too. */
export function shellArguments(args: string[]): Arguments {
  const firstOperand = args.findIndex((word) => !/^[-+]/.test(word));
  const isOption = (index: number): boolean => firstOperand < 0 || index < firstOperand;
  return readArguments(
    args.map((word, index) => (isOption(index) ? word.replace(/^\+/, '-') : word)),
    SHELL,
    true,
  );
}

function shell(invocation: Invocation): void {
  invocation.needsExactArguments();
  const parsed = shellArguments(invocation.args);
  const [script, ...rest] = parsed.operands;
  if (parsed.has('-c', '--command')) invocation.runsShell({ text: script ?? '', args: rest });
  else if (parsed.has('-s') || isInput(script)) {
    const text = runInput(invocation, script);
    const args = parsed.has('-s') ? [invocation.run.program, ...parsed.operands] : parsed.operands;
    if (text) invocation.runsShell({ text, args, isInput: true });
  } else invocation.file('run', script);
}

function interpreter(inline: string, others = ''): Program {
  const table = optionTable(`${inline.replaceAll(' ', '= ')}= ${others}`);
  return (invocation) => {
    invocation.needsExactArguments();
    const { args } = invocation;
    // Whatever follows a module's name is the module's to read.
    const moduleAt = table.has('-m') ? args.indexOf('-m') : -1;
    const parsed = readArguments(moduleAt < 0 ? args : args.slice(0, moduleAt + 2), table, true);
    const code = parsed.values(...inline.split(' '));
    if (code.length > 0) invocation.recorder.effects.holdsContent = true;
    const [script, ...rest] = parsed.operands;
    for (const { takes, value } of parsed.options) if (takes === 'run') invocation.file('run', value);
    if (code.length > 0) return invocation.runsCode(code);
    const [module] = parsed.values('-m');
    if (module !== undefined && table.has('-m')) {
      // Python looks in the working directory first.
      const local = module.replaceAll('.', '/');
      return invocation.files('run', [`${local}.py`, `${local}/__main__.py`]);
    }
    if (parsed.has('--version', '-V', '-v', '--test')) return;
    if (script === 'eval') invocation.runsCode(rest);
    else if (script === 'run') invocation.file('run', rest.find((word) => !word.startsWith('-')) ?? script);
    else if (!isInput(script)) invocation.file('run', script);
    else {
      const text = runInput(invocation, script);
      if (text) invocation.runsCode([text]);
    }
  };
}

const node = interpreter('-e --eval --print', '-r=run --require=run --import=run');

/** `node -p CODE`, and `-pe`, which is one option. */
const javascript: Program = (invocation) => {
  const printsAt = invocation.args.findIndex((word) => word === '-p' || word === '-pe');
  if (printsAt >= 0) invocation.args[printsAt] = '-e';
  node(invocation);
};

function foreignShell(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.runsCode([...invocation.args, invocation.input?.text ?? '']);
  const start = invocation.args.findIndex((word) => /^[-/]+c(?:ommand)?$/i.test(word));
  if (start >= 0) invocation.runsShell({ text: invocation.args.slice(start + 1).join(' ') });
}

function source(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('runs a file in the shell itself');
  const [script = ''] = invocation.args;
  if (!isInput(script)) return void invocation.file('run', script);
  const text = runInput(invocation, script);
  if (text) invocation.runsShell({ text, isInSameShell: true, isInput: true });
}

export const INTERPRETER_PROGRAMS = tableOf<Program>({
  [SHELLS.join(' ')]: shell,
  'python pypy': interpreter('-c', '-mWX='),
  'node nodejs bun deno tsx': javascript,
  perl: interpreter('-e -E', '-i? -M? -I='),
  ruby: interpreter('-e', '-i? -rI='),
  php: interpreter('-r', '-d='),
  'lua rscript': interpreter('-e'),
  osascript: interpreter('-e', '-l='),
  'pwsh powershell cmd': foreignShell,
  'source .': source,
  eval: (invocation) =>
    invocation.runsShell({ text: invocation.args.join(' ').replace(/^-- /, ''), isInSameShell: true }),
});
