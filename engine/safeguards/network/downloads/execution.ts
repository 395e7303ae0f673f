// Which of the things that reach a run it executes: its input, a substitution in its arguments, a file or an address.
import { SUBSTITUTED_FILE, UNKNOWN, type FileEffect, type ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { setOf, tableOf } from '../../../table.ts';

/** Given nothing but options, these execute their input too, beside those that `runsInput` marks. */
const READS_CODE =
  setOf(`iex invoke-expression pwsh powershell cmd nu mksh tcsh php py ipython julia elixir groovy swift tclsh luajit ts-node
  zx su sudo doas batch`);
const STARTS_UNKNOWN = /(?:^|[;&|\n])[ \t(]{0,80}\0/;
const EXECUTES_TEXT =
  /(?<![.\w"'])(?:exec|eval|iex|invoke-expression)\b|\b(?:system|execSync|runInThisContext)\s{0,9}\(/i;

const QUOTED = /"[^"\n]{0,500}"|'[^'\n]{0,500}'|\/\w{1,40}\//g;

/** Code that only parses its input, or holds a download as a value, does not run it. */
const runsWhatItGets = (code: string): boolean =>
  STARTS_UNKNOWN.test(code) || EXECUTES_TEXT.test(code.replace(QUOTED, '""'));

/** `bash -n` and `node --check` only read a script, and `python -m` names none. */
const runsNoScript = ({ program, argv }: ProgramRun): boolean =>
  argv[1] === (program.endsWith('sh') ? '-n' : program.startsWith('python') ? '-m' : '--check');

/** Whether the run executes what is piped into it. */
export function executesInput(run: ProgramRun): boolean {
  const { program, argv, stdin, code } = run;
  if (code?.some(runsWhatItGets)) return true;
  if (run.runsInput) return !runsNoScript(run) && (stdin === undefined || runsWhatItGets(stdin));
  const args = argv.slice(1);
  if (args[0] === 'run') return ['uv', 'deno', 'bun'].includes(program) && args.includes('-');
  const mayBeShell = program === UNKNOWN && !/pager|editor/i.test(run.namedBy ?? '');
  return (READS_CODE.has(program) || mayBeShell) && args.every((word) => word.startsWith('-'));
}

/**
 * Whether the run executes what a substitution or a variable puts among its arguments. Where a shell does, as in
 * `eval "$code"`, the run that counts is the unknown program that it starts.
 */
export function executesWords({ program, argv, code, runsInput }: ProgramRun): boolean {
  if (program === UNKNOWN || (READS_CODE.has(program) && argv[1] === UNKNOWN)) return true;
  return code?.some(runsWhatItGets) || (runsInput === true && argv.includes(SUBSTITUTED_FILE));
}

/** Programs that run or install a file that they are handed: the word that makes them do so, and the file's name. */
const RUNS_NAMED_FILES = tableOf<{ word?: RegExp; file: RegExp }>({
  'java pwsh powershell msiexec installer wine open': {
    file: /\.(?:jar|java|ps1|msi|exe|app|pkg|dmg|command)$/,
  },
  'make gmake ansible-playbook': { file: /./ },
  'go uv': { word: /^run$/, file: /\.(?:go|py)$/ },
  'dpkg rpm': { word: /^(?:-[iU]\w*|--install)$/, file: /./ },
  'apt apt-get dnf yum apk snap pip pip3 pipx npm gem': {
    word: /^(?:install|add|localinstall|i)$/,
    file: /\.(?:deb|rpm|apk|snap|whl|tgz|gz|zip|gem)$/,
  },
});

export function executedFiles(run: ProgramRun): FileEffect[] {
  const { program, argv, files } = run;
  if (runsNoScript(run)) return [];
  const { word, file } = RUNS_NAMED_FILES.get(program) ?? {};
  const isTold = !word || argv.some((each) => word.test(each));
  return files.filter(
    ({ access, path }) => access === 'run' || (access === 'name' && isTold && file?.test(path)),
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
