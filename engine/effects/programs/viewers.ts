// Commands that report something, and the options that choose no more than how much of it, and in what layout.
import { optionTable, readArguments, type Option, type OptionTable } from '../options.ts';
import { isPlainJq } from './scripted-filters.ts';

interface Viewer {
  /** Matches the program and its operands, each followed by a space. */
  command: RegExp;
  table: OptionTable;
  /** The options that choose what is shown, each with its usual spelling. */
  targets: Map<string, string>;
}

/** In `targets`, `-R|--repo=` is one option, whose last spelling is the usual one. */
function viewer(command: RegExp, layout: string, targets = ''): Viewer {
  const table = optionTable(layout);
  const usual = new Map<string, string>();
  for (const item of targets.split(' ').filter(Boolean)) {
    const names = item.replace(/=$/, '').split('|');
    for (const name of names) {
      table.set(name, item.endsWith('=') ? 'text' : 'flag');
      usual.set(name, names.at(-1) ?? name);
    }
  }
  return { command, table, targets: usual };
}

const MOST_ARGUMENTS = 40;
const REPOSITORY = '-R|--repo=';
const GH_OUTPUT = '--json= -q= --jq=';
const NAMESPACE = '-n|--namespace= --context= -A|--all-namespaces';
const LOG_WINDOW = '-n= --tail= --since= --until= -t --timestamps';

const VIEWERS = [
  viewer(
    /^gh (?:pr|issue) list /,
    `${GH_OUTPUT} -LslAaS= --limit= --state= --label= --author= --assignee= --search= --base= --head= --milestone= --draft`,
    REPOSITORY,
  ),
  viewer(/^gh (?:pr|issue) (?:view|status) /, `${GH_OUTPUT} -c --comments`, REPOSITORY),
  viewer(/^gh pr (?:checks|diff) /, `${GH_OUTPUT} --required --name-only --patch --color=`, REPOSITORY),
  viewer(
    /^gh (?:run|release) (?:list|view) /,
    `${GH_OUTPUT} -L= --limit= --status= --branch= --workflow= --created= --exclude-drafts`,
    `${REPOSITORY} --log --log-failed`,
  ),
  viewer(/^gh api /, '-q= --jq= --paginate --slurp'),
  viewer(/^docker (?:compose )?(?:ps|images) /, '-aqs --all --quiet --size --format= --filter='),
  viewer(/^docker stats /, '-a --all --no-stream --format='),
  viewer(/^docker (?:compose )?logs /, `${LOG_WINDOW} --no-color`),
  viewer(
    /^kubectl get /,
    '--sort-by= --no-headers',
    `${NAMESPACE} -l|--selector= --field-selector= -o|--output=`,
  ),
  viewer(/^kubectl logs /, '--tail= --since= --since-time= --timestamps', `${NAMESPACE} -c|--container=`),
  viewer(
    /^systemctl (?:status|is-active|is-enabled|is-failed|list-units|list-timers) /,
    '-alq -n= --all --full --quiet --lines= --no-pager --no-legend --plain --failed --state= --type=',
    '--user',
  ),
  viewer(
    /^journalctl /,
    '-qrxe -npSUog= --lines= --priority= --since= --until= --output= --grep= --no-pager --reverse --quiet --utc',
    '-u|--unit= -t|--identifier= -k|--dmesg --user',
  ),
  viewer(
    /^npm (?:audit|outdated|ls) $/,
    '--json --long --parseable --all --depth= --omit= --production --audit-level= --silent',
    '-g|--global',
  ),
  viewer(/^pytest /, '-qvx -r= --quiet --verbose --tb= --no-header --color= --durations= --maxfail='),
  viewer(/^pip3? (?:list|freeze) $/, '--format=', '-o|--outdated'),
  viewer(
    /^pg_dump /,
    '-v --verbose',
    '-h|--host= -p|--port= -U|--username= -d|--dbname= -F|--format= -f|--file=',
  ),
];

function isHarmless({ name, value }: Option, program: string): boolean {
  // Some programs take such a word for an option or an operand of its own, and not for a value.
  if (/^-\D/.test(value)) return false;
  if (program === 'journalctl' && /^(?:-n|--lines)$/.test(name)) return /^\d+$/.test(value);
  if (program !== 'gh') return true;
  // gh's filters can read the environment, and a search can name other repositories.
  if (name === '-q' || name === '--jq') return isPlainJq(value);
  return !(/^(?:-S|--search)$/.test(name) && /(?:repo|org|user|owner):/i.test(value));
}

const NUMBERED_PATH = /^(\/?repos\/[\w.-]+\/[\w.-]+\/(?:pulls|issues|actions\/runs)\/)\d{1,18}(?=\/|$)/;

/** Whoever may see one pull request, issue or run of a repository may see the next. */
function withAnyNumber(operand: string): string {
  return /^\d{1,18}$/.test(operand) ? '<n>' : operand.replace(NUMBERED_PATH, '$1<n>');
}

/** A viewer's words without its layout options, in one order and spelling. Undefined for any other command. */
export function essentialWords([program = '', ...args]: string[]): string[] | undefined {
  if (args.length > MOST_ARGUMENTS || args.includes('--')) return undefined;
  if (/^python3?$/.test(program) && args[0] === '-m' && args[1] === 'pytest') {
    const words = essentialWords(args.slice(1));
    return words && [program, '-m', ...words];
  }
  for (const { command, table, targets } of VIEWERS) {
    const { options, operands, understood } = readArguments(args, table);
    if (!understood || !command.test(`${[program, ...operands].join(' ')} `)) continue;
    if (!options.every((option) => isHarmless(option, program))) continue;
    // The sort keeps the order of a repeated option, of which a program may obey only the last.
    const kept = options
      .filter(({ name }) => targets.has(name))
      .map((option) => ({ ...option, name: targets.get(option.name) ?? '' }))
      .sort((first, second) => Number(first.name > second.name) - Number(first.name < second.name));
    return [
      program,
      ...(program === 'gh' ? operands.map(withAnyNumber) : operands),
      ...kept.flatMap(({ name, takes, value }) => (takes === 'flag' ? [name] : [name, value])),
    ];
  }
  return undefined;
}
