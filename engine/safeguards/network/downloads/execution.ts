// Which of the things that reach a run it executes: its input, a substitution in its arguments, a file or an address.
import { UNKNOWN, type FileEffect, type ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments, type OptionTable } from '../../../effects/options.ts';
import { tableOf } from '../../../table.ts';

interface Interpreter {
  options: OptionTable;
  /** The options whose value is the code to run. */
  inline: string[];
  /** With one of these it runs neither its input nor a script. */
  idle: string[];
  /** The subcommand that comes before the script, where it needs one. */
  subcommand?: string;
}

function interpreter(inline: string, others = '', idle = '', subcommand?: string): Interpreter {
  const options = optionTable(`${inline.replace(/\S+/g, '$&=')} ${others}`);
  return { options, inline: inline.split(' '), idle: `${idle} --version --help`.split(' '), subcommand };
}

const SHELL = interpreter('', '-oO= --rcfile= --init-file=', '-n');
const POWERSHELL = interpreter('');

const INTERPRETERS = tableOf<Interpreter>({
  'sh bash dash zsh ksh ash mksh fish csh tcsh nu source .': SHELL,
  'python pypy py ipython': interpreter('-c', '-mWX=', '-m -V'),
  'node nodejs tsx ts-node zx': interpreter(
    '-e --eval -p --print',
    '-r= --require= --import=',
    '-c --check -v --test',
  ),
  'bun deno': interpreter('-e --eval', '', '', 'run'),
  uv: interpreter('', '-p= --python= --with=', '-m', 'run'),
  perl: interpreter('-e -E', '-i? -M? -I= -F?', '-c'),
  ruby: interpreter('-e', '-i? -rI= -F?', '-c'),
  php: interpreter('-r -R', '-d=', '-l -S'),
  'lua luajit rscript osascript julia elixir groovy swift tclsh': interpreter('-e', '-l='),
  'pwsh powershell cmd': POWERSHELL,
});

const EVALUATES = new Set(['eval', 'iex', 'invoke-expression']);
/** With no command, these start a shell that reads their input. */
const STARTS_SHELL = /^(?:su|at|batch)\b(?!.* -c)|^(?:sudo|doas) -[is]$/;
const UNKNOWN_COMMAND = /(?:^|[;&|\n])[ \t(]{0,80}\0/;
const EXECUTES_TEXT =
  /(?<![.\w])(?:exec|eval)\b|\b(?:system|execSync|runInThisContext)\s{0,9}\(|new Function/;
const STREAM = /^(?:-|\/dev\/(?:stdin|fd\/\d+)|\/proc\/self\/fd\/\d+)$/;

/** Whether it executes what is piped into it, or what a substitution or a variable puts among its arguments. */
export function executesStream({ program, argv, stdin }: ProgramRun): { input: boolean; words: boolean } {
  const both = (does: boolean) => ({ input: does, words: does });
  const args = argv.slice(1);
  if (argv[0]?.includes(UNKNOWN)) return { input: args.length === 0, words: argv[0] === UNKNOWN };
  if (EVALUATES.has(program)) return both(args.length === 0 || UNKNOWN_COMMAND.test(args.join(' ')));
  const known = INTERPRETERS.get(program) ?? INTERPRETERS.get(program.replace(/[\d.]+$/, ''));
  if (!known) return { input: STARTS_SHELL.test([program, ...args.slice(0, 4)].join(' ')), words: false };
  if (known === POWERSHELL)
    return both(
      args.every((word) => word.startsWith('-') || word === UNKNOWN) ||
        /\b(?:iex|invoke-expression)\b/i.test(args.join(' ')),
    );
  const isSubcommand = known.subcommand !== undefined && args[0] === known.subcommand;
  const parsed = readArguments(args.slice(isSubcommand ? 1 : 0), known.options, true);
  if (parsed.has(...known.idle) || (program === 'uv' && !isSubcommand)) return both(false);
  const [script] = parsed.operands;
  const code = known === SHELL && parsed.has('-c') ? [script ?? ''] : parsed.values(...known.inline);
  // Code that only parses its input, or holds a download as a value, does not run it.
  if (code.length > 0)
    return both(
      code.some((text) => UNKNOWN_COMMAND.test(text) || (known !== SHELL && EXECUTES_TEXT.test(text))),
    );
  if (script !== undefined && !STREAM.test(script) && !(known === SHELL && parsed.has('-s')))
    return { input: false, words: script === UNKNOWN };
  const isSpeltOut = stdin !== undefined && !UNKNOWN_COMMAND.test(stdin) && !EXECUTES_TEXT.test(stdin);
  return {
    input: !isSpeltOut,
    words: !isSpeltOut && (script?.includes('/fd/') === true || stdin !== undefined),
  };
}

/** Programs that run or install the files that they are handed, with the word that makes them do so. */
const RUNS_NAMED_FILES = tableOf<RegExp>({
  'java pwsh powershell msiexec installer wine make gmake ansible-playbook': /^/,
  'go uv dotnet': /^run$/,
  'dpkg rpm': /^(?:-[iU]\w*|--install)$/,
  'apt apt-get dnf yum apk snap pip pip3 pipx npm gem': /^(?:install|add|localinstall|i)$/,
  open: /\.(?:app|pkg|dmg|command)$/,
});

export function executedFiles(run: ProgramRun): FileEffect[] {
  const { program, argv, files } = run;
  // These only read or check the file, and Python's guess at a module's file is none that the run names.
  const known = INTERPRETERS.get(program.replace(/(?<=.)[\d.]+$/, ''));
  if (known && readArguments(argv.slice(1), known.options, true).has(...known.idle)) return [];
  const trigger = RUNS_NAMED_FILES.get(program);
  const runsNamed = trigger !== undefined && argv.some((word) => trigger.test(word));
  const runsRedirected = known !== undefined && executesStream(run).input;
  return files.filter(
    ({ access, kind }) =>
      access === 'run' ||
      (access === 'name' && runsNamed && kind !== 'folder') ||
      (access === 'read' && runsRedirected),
  );
}

/** Runners that take an address where a package's name or a script's path usually stands. */
const RUNS_ADDRESSES =
  /^(?:deno(?: (?:run|serve|install|x))?|(?:uv|pipx|nix|bun) run|uv tool run|uvx|npx|bunx|npm (?:exec|x)|(?:pnpm|yarn) dlx|jbang) /;
const INSTALLS_ADDRESSES = /^(?:(?:python[\d.]* -m |uv )?pip3?|pipx|npm|pnpm|yarn|bun) (?:install|add|i) /;
const RUNNER =
  optionTable(`-cfip= --config= --import-map= --index= --index-url= --extra-index-url= --default-index= --find-links=
  --registry= --proxy= --python= --from= --spec= --package= --with= --trusted-host=`);
const CODE_ADDRESS = /^(?:(?:git\+)?https?:\/\/|git\+ssh:\/\/|(?:github|gist|gitlab):)/;

/** The address whose code the run fetches and executes by itself. A package from a registry or a repository is an install. */
export function executedAddress({ program, argv }: ProgramRun): string | undefined {
  if (!argv.some((word) => word.includes(':'))) return undefined;
  const start = `${[program, ...argv.slice(1, 4)].join(' ')} `;
  const runner = RUNS_ADDRESSES.exec(start)?.[0];
  const prefix = runner ?? INSTALLS_ADDRESSES.exec(start)?.[0];
  if (prefix === undefined) return undefined;
  const parsed = readArguments(argv.slice(prefix.split(' ').length - 1), RUNNER, runner !== undefined);
  if (!runner)
    return parsed.has('--dry-run')
      ? undefined
      : parsed.operands.find((word) => /^https?:\/\/.*\.(?:gz|tgz|zip|whl|bz2)$/.test(word));
  const address = [
    ...parsed.values('--from', '--spec', '--package', '-p'),
    ...parsed.operands.slice(0, 1),
  ].find((word) => CODE_ADDRESS.test(word));
  return address?.replace(/^(?:github|gist):/, 'github.com/').replace(/^gitlab:/, 'gitlab.com/');
}
