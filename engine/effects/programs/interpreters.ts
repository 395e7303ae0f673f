// Shells and interpreters: what they run is on the command line, on standard input, or in a file.
import { tableOf } from '../../table.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';

const SHELL = optionTable('-oO= --rcfile=run --init-file=run');

export function runNestedShell(invocation: Invocation, text: string): string[] {
  invocation.recorder.cannotAnalyse('runs a nested shell');
  return invocation.shell.nested(() => invocation.shell.script(text, [invocation.run.folder]));
}

function runInput(invocation: Invocation): void {
  invocation.recorder.cannotAnalyse('runs whatever it is fed');
  for (const source of invocation.sources()) invocation.file('run', source.path);
}

const isInput = (script: string | undefined): script is undefined =>
  script === undefined || /^(?:-|\/dev\/stdin)$/.test(script);

function shell(invocation: Invocation): void {
  invocation.needsExactArguments();
  const parsed = readArguments(invocation.args, SHELL, true);
  const [script, ...rest] = parsed.operands;
  if (parsed.has('-c')) {
    rest.forEach((value, position) => invocation.recorder.variables.set(String(position), value));
    runNestedShell(invocation, script ?? '');
  } else if (parsed.has('-s') || isInput(script)) {
    runInput(invocation);
    if (invocation.input?.text) runNestedShell(invocation, invocation.input.text);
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
      runInput(invocation);
      if (invocation.input?.text) invocation.runsCode([invocation.input.text]);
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
  if (start >= 0) runNestedShell(invocation, invocation.args.slice(start + 1).join(' '));
}

function source(invocation: Invocation): void {
  invocation.needsExactArguments();
  invocation.recorder.cannotAnalyse('runs a file in the shell itself');
  invocation.files('run', invocation.args.slice(0, 1));
}

export const INTERPRETER_PROGRAMS = tableOf<Program>({
  'sh bash dash zsh ksh ash fish csh': shell,
  'python pypy': interpreter('-c', '-mWX='),
  'node nodejs bun deno tsx': javascript,
  perl: interpreter('-e -E', '-i? -M? -I='),
  ruby: interpreter('-e', '-i? -rI='),
  php: interpreter('-r', '-d='),
  'lua rscript': interpreter('-e'),
  osascript: interpreter('-e', '-l='),
  'pwsh powershell cmd': foreignShell,
  'source .': source,
  eval: (invocation) => {
    invocation.endsIn = runNestedShell(invocation, invocation.args.join(' '));
  },
});
