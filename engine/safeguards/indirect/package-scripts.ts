// The scripts that package managers and their helpers run.
import { optionTable, readArguments, type Arguments } from '../../effects/options.ts';
import { absolute, tidy } from '../../effects/paths.ts';
import { compileGlob } from '../../policy/glob.ts';
import { tableOf } from '../../table.ts';
import { commandLine, splitWords } from '../../text/words.ts';
import { textsIn } from './documents.ts';
import { lineIn, type Lead, type LeadFinder, type Sources } from './lead.ts';
import { nearestPackage, workspacePackages, type Package } from './packages.ts';

const FOLDER = ['--prefix', '-C', '--dir', '--cwd'];
const FILTER = ['--workspace', '--filter', '-F', '--scope', '--include', '--projects'];
const VALUES = [
  ...FOLDER,
  ...FILTER,
  '--loglevel',
  '--registry',
  '--reporter',
  '--concurrency',
  '--jobs',
  '--exclude',
];
const OPTIONS = optionTable(VALUES.map((name) => `${name}=`).join(' '));
const NPM_OPTIONS = new Map([...OPTIONS, ...optionTable('-w=')]);

const RUN = new Set(['run', 'run-script', 'rum', 'urn']);
/** The scripts that a manager's own commands run, each with its `pre` and `post` script. */
const LIFECYCLE = tableOf({
  'test t tst': ['test'],
  start: ['start'],
  stop: ['stop'],
  restart: ['stop', 'restart', 'start'],
  'install i ci': ['install', 'prepare'],
  pack: ['pack', 'prepare'],
  publish: ['prepublishOnly', 'publish'],
  version: ['version'],
});
/** Commands of yarn, pnpm and bun that have the name of some other program. */
const OWN_COMMANDS = new Set(
  'add install rm link unlink env set test patch login init exec dlx x npm pack'.split(' '),
);

/** The script with the hooks around it. Only the script itself gets the arguments. */
function linesOfScript(owner: Package, name: string, args: string[], hasHooks = true): Lead[] {
  return (hasHooks ? [`pre${name}`, name, `post${name}`] : [name]).flatMap((each) =>
    textsIn(owner.scripts.get(each)).map((text) =>
      lineIn(owner, each === name ? `${text} ${commandLine(args)}` : text, owner.folder),
    ),
  );
}

function packagesFor(folder: string, options: Arguments[], sources: Sources, isForAll = false): Package[] {
  const values = (names: string[]): string[] =>
    options.flatMap((each) => each.values(...names)).filter(Boolean);
  const start = nearestPackage(tidy(absolute(values(FOLDER).at(-1) ?? '.', folder)), sources);
  if (!start) return [];
  const filters = values([...FILTER, '-w']);
  const isWide = isForAll || options.some((each) => each.has('--workspaces', '-r', '--recursive'));
  return isWide || filters.length > 0 ? workspacePackages(start, filters, sources) : [start];
}

function lifecycleLeads(owners: Package[], command: string, args: string[], options: Arguments): Lead[] {
  const names = LIFECYCLE.get(command) ?? [];
  // Adding a package runs none of the project's own scripts, and neither does asking for the version.
  const isIdle = names[0] === 'install' ? args.length > 0 : command === 'version' && args.length === 0;
  const isOwnWork = !['test', 'start', 'stop'].includes(names[0] ?? '');
  if (isIdle || (isOwnWork && options.has('--ignore-scripts', '--dry-run'))) return [];
  return owners.flatMap((owner) =>
    names.flatMap((name) => linesOfScript(owner, name, isOwnWork ? [] : args)),
  );
}

/** npm takes its options from anywhere before `--`. */
const npm: LeadFinder = ({ argv, folder }, sources) => {
  const options = readArguments(
    argv.slice(1).map((word) => (word === '-ws' ? '--workspaces' : word)),
    NPM_OPTIONS,
  );
  const [command = '', ...rest] = options.operands;
  if ((!RUN.has(command) && !LIFECYCLE.has(command)) || options.has('--help', '-h', '-g', '--global'))
    return [];
  const owners = packagesFor(folder, [options], sources);
  if (!RUN.has(command)) return lifecycleLeads(owners, command, rest, options);
  const [name = '', ...args] = rest;
  return owners.flatMap((owner) => linesOfScript(owner, name, args, !options.has('--ignore-scripts')));
};

/** yarn, pnpm and bun hand on whatever follows the script's name, and run an installed program where no script has it. */
const otherManager: LeadFinder = ({ argv, folder, program }, sources) => {
  const options: Arguments[] = [];
  const operandsOf = (words: string[]): string[] => {
    options.push(readArguments(words, OPTIONS, true));
    return options.at(-1)?.operands ?? [];
  };
  let words = operandsOf(argv.slice(1));
  const isForAll = words[0] === 'workspaces';
  if (words[0] === 'workspace') words = operandsOf(['--filter', ...words.slice(1)]);
  else if (isForAll) words = operandsOf(words.slice(words[1] === 'foreach' ? 2 : 1));
  const isRun = RUN.has(words[0] ?? '');
  const [name = program === 'yarn' && argv.length === 1 ? 'install' : '', ...rest] = isRun
    ? operandsOf(words.slice(1))
    : words;
  if (name === '' || (program === 'bun' && !isRun && name === 'test')) return [];
  const args = rest.slice(rest[0] === '--' ? 1 : 0);
  const owners = packagesFor(folder, options, sources, isForAll);
  if (!isRun && LIFECYCLE.has(name)) {
    const own = readArguments(args, OPTIONS);
    return lifecycleLeads(owners, name, name === 'test' ? args : own.operands, own);
  }
  const scripts = owners.flatMap((owner) =>
    owner.scripts.has(name) ? linesOfScript(owner, name, args) : [],
  );
  const isProgram = !OWN_COMMANDS.has(name) && sources.context.tables.knows(name);
  return scripts.length === 0 && isProgram ? [{ argv: [name, ...args] }] : scripts;
};

function scriptsMatching(phrase: string, owner: Package | undefined): Lead[] {
  const [pattern = '', ...args] = splitWords(phrase) ?? [];
  if (!owner) return [];
  const names = [...owner.scripts.keys()].filter(compileGlob(pattern.replaceAll('**', '*')));
  return names.flatMap((name) =>
    linesOfScript(
      owner,
      name,
      args.filter((word) => word !== '--'),
    ),
  );
}

const runAll: LeadFinder = ({ argv, folder }, sources) => {
  const owner = nearestPackage(folder, sources);
  return argv.slice(1).flatMap((word) => (word.startsWith('-') ? [] : scriptsMatching(word, owner)));
};

const CONCURRENTLY = optionTable('-ncpsmlt= --names= --prefix-colors= --prefix= --success= --max-processes=');

const concurrently: LeadFinder = ({ argv, folder }, sources) =>
  readArguments(argv.slice(1), CONCURRENTLY).operands.flatMap((text) => {
    const script = /^(?:npm|pnpm|yarn|bun):(.*)/s.exec(text)?.[1];
    return script ? scriptsMatching(script, nearestPackage(folder, sources)) : { shell: { text } };
  });

/** turbo and lerna run the scripts of these names in each package. */
const acrossWorkspace: LeadFinder = ({ argv, folder }, sources) => {
  const options = readArguments(argv.slice(1), OPTIONS);
  if (options.has('--dry', '--dry-run', '--help')) return [];
  const owners = packagesFor(folder, [options], sources, true);
  return owners.flatMap((owner) =>
    options.operands.flatMap((name) => (owner.scripts.has(name) ? linesOfScript(owner, name, []) : [])),
  );
};

const node: LeadFinder = ({ argv: [, option, name = '', ...args], folder }, sources) => {
  const owner = option === '--run' ? nearestPackage(folder, sources) : undefined;
  return owner ? linesOfScript(owner, name, args.slice(1), false) : [];
};

const deno: LeadFinder = ({ argv: [, command, name = '', ...args], folder }, sources) => {
  if (command !== 'task') return [];
  const owner = nearestPackage(folder, sources, 'deno.json') ?? nearestPackage(folder, sources);
  return owner ? linesOfScript(owner, name, args, false) : [];
};

const COMPOSER = optionTable('-d= --working-dir= --timeout=');

const composer: LeadFinder = ({ argv, folder }, sources) => {
  const options = readArguments(argv.slice(1), COMPOSER);
  const [name = '', ...args] = options.operands.slice(RUN.has(options.operands[0] ?? '') ? 1 : 0);
  const start = tidy(absolute(options.values('-d', '--working-dir').at(-1) ?? '.', folder));
  const owner = nearestPackage(start, sources, 'composer.json');
  if (!owner || options.has('--help', '--no-scripts', '--dry-run', '--list')) return [];
  return [`pre-${name}-cmd`, name, `post-${name}-cmd`]
    .flatMap((each) => textsIn(owner.scripts.get(each)))
    .map((line) => line.replace(/^@(php|composer)\b|^@/, (_, program?: string) => program ?? 'composer run '))
    .map((line) => lineIn(owner, `${line} ${commandLine(args)}`, owner.folder));
};

export const PACKAGE_RUNNERS = tableOf<LeadFinder>({
  npm,
  'yarn pnpm bun': otherManager,
  'npm-run-all run-s run-p': runAll,
  'concurrently conc': concurrently,
  'turbo lerna': acrossWorkspace,
  node,
  deno,
  'composer composer.phar': composer,
});
