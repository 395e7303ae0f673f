// Programs that only read and print. An option that is missing here makes the command need its exact arguments.
import { tableOf } from '../../table.ts';
import type { Descent } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, type Arguments } from '../options.ts';
import type { Intent } from '../recorder.ts';

/** A program whose operands are all treated alike. */
export function takingPaths(intent: Intent, options: string): Program {
  const table = optionTable(options);
  return (invocation) => invocation.files(intent, invocation.parse(table).operands);
}

const reader = (options: string): Program => takingPaths('read', options);

function takingText(options: string): Program {
  const table = optionTable(options);
  return (invocation) => void invocation.parse(table);
}

function lister(options: string, descends: (parsed: Arguments) => boolean = () => true): Program {
  const table = optionTable(options);
  return (invocation) => {
    const parsed = invocation.parse(table);
    const paths = parsed.operands.length > 0 ? parsed.operands : ['.'];
    invocation.files('list', paths, descends(parsed) ? {} : undefined);
  };
}

const PDF_TO_TEXT = /^-(?:layout|raw|q|nopgbrk)$/;

/** Without a second operand it writes beside the PDF. */
function pdftotext(invocation: Invocation): void {
  const operands = invocation.args.filter((word) => !PDF_TO_TEXT.test(word));
  const [source = '-', target] = operands;
  if (operands.length !== 2 || operands.some((word) => /^-.|:\/\//.test(word)))
    return invocation.needsExactArguments();
  invocation.file('read', source);
  invocation.file('write', target ?? '-');
}

/** `uniq IN OUT` and `xxd IN OUT`. */
function converter(options: string): Program {
  const table = optionTable(options);
  return (invocation) => {
    const [source = '-', ...targets] = invocation.parse(table).operands;
    invocation.file('read', source);
    invocation.files('write', targets);
  };
}

const SEARCH_OPTIONS = `-e= --regexp= -f=read --file=read -ABCm= --after-context= --before-context= --context= --max-count=
  -abcFHiIlnoPqsvwx --count --fixed-strings --ignore-case --files-with-matches --files-without-match --line-number
  --only-matching --quiet --invert-match --word-regexp --line-regexp --with-filename --no-filename --text --null
  --line-buffered --no-messages`;
const GREP = optionTable(`${SEARCH_OPTIONS} -#EGhLrRzZ --extended-regexp --perl-regexp --recursive --silent
  --dereference-recursive --include= --exclude= --exclude-dir= --color? --colour? --binary-files= -d=unsafe
  --directories=unsafe`);
const RIPGREP =
  optionTable(`${SEARCH_OPTIONS} -LNSUu. -g= --glob= --iglob= -t= --type= -T= --type-not= -r= --replace=
  --color= --hidden --no-ignore --follow --files --json --heading --no-heading --smart-case --multiline --count-matches
  --no-line-number --sort= --sortr= --max-depth= -M= --max-columns= --pre=unsafe`);

function search(invocation: Invocation, parsed: Arguments, descent: Descent | undefined): void {
  const onlyNames = parsed.has('--files');
  const paths = parsed.operands.slice(onlyNames || parsed.has('-e', '--regexp', '-f', '--file') ? 0 : 1);
  const readsInput =
    invocation.input && !invocation.input.isUnsure && invocation.run.program === 'rg' && !onlyNames;
  if (paths.length === 0 && descent && !readsInput) paths.push('.');
  invocation.files(onlyNames ? 'list' : 'read', paths, descent);
}

const namesIn = (patterns: string[]): string[] | undefined => (patterns.length > 0 ? patterns : undefined);

function grep(invocation: Invocation): void {
  const parsed = invocation.parse(GREP);
  const followsLinks = parsed.has('-R', '--dereference-recursive');
  // An option that is not understood may make it descend, unless it has only its input to search.
  const hasFile = parsed.operands.length > 1 || !invocation.input;
  const descends = followsLinks || parsed.has('-r', '--recursive') || (!parsed.understood && hasFile);
  // After an --exclude, grep takes in the files that match no pattern at all.
  const names = parsed.has('--exclude') ? undefined : namesIn(parsed.values('--include'));
  search(invocation, parsed, descends ? { followsLinks, names } : undefined);
}

function rg(invocation: Invocation): void {
  const parsed = invocation.parse(RIPGREP);
  search(invocation, parsed, {
    skipsHiddenFolders: !parsed.has('--hidden', '-.', '-u'),
    followsLinks: parsed.has('-L', '--follow'),
    names: namesIn(parsed.values('-g', '--glob', '--iglob')),
  });
}

const DIFF = optionTable(
  '-abBciNqrsuwy -UC= --brief --recursive --unified? --color? --side-by-side --ignore-all-space',
);
const DATE = optionTable('-uR -I? --utc --iso-8601? --rfc-3339= --rfc-email -d= --date= -v= -r=list');

function prints(invocation: Invocation): void {
  invocation.recorder.effects.holdsContent = true;
}

/** `-v` and `-R` take a variable's name, whose subscript Bash would evaluate. */
function test(invocation: Invocation): void {
  invocation.args.forEach((word, index) => {
    if (/^-[vR]$/.test(word)) invocation.runsCode(invocation.args);
    const operand = invocation.args[index + 1];
    if (/^-[b-hkprsuwxGLNOS]$|^-(?:nt|ot|ef)$/.test(word) && operand) invocation.file('list', operand);
  });
}

export const TEXT_PROGRAMS = tableOf<Program>({
  cat: reader('-AbeEnstTuv --number --show-all --squeeze-blank'),
  zcat: reader('-f'),
  tac: reader('-br -s='),
  nl: reader('-bnsvwi='),
  rev: reader(''),
  'head tail': reader('-#qvz -nc= --lines= --bytes= --quiet --verbose'),
  wc: reader('-clLmw --lines --words --bytes --chars'),
  cut: reader(
    '-bcdf= -nsz --delimiter= --fields= --characters= --complement --only-delimited --output-delimiter=',
  ),
  sort: reader(`-bcdfghiMnrRsuVz -kt= -o=write --output=write --key= --field-separator= --numeric-sort --reverse --unique
    --stable --ignore-case --human-numeric-sort --version-sort`),
  uniq: converter('-cdDiuz -fsw= --count --repeated --unique --ignore-case'),
  xxd: converter('-pru -clsg='),
  pdftotext,
  paste: reader('-sz -d='),
  join: reader('-i -12aejotv='),
  comm: reader('-123'),
  cmp: reader('-bls'),
  column: reader('-tnx -cos='),
  fold: reader('-bs -w='),
  fmt: reader('-#su -w='),
  od: reader('-abcdx -AjNt='),
  strings: reader('-a -n='),
  base64: reader('-d --decode -w='),
  file: reader('-bi --brief --mime --mime-type'),
  'md5sum sha1sum sha256sum sha512sum shasum cksum': reader('-bt -a= --tag --binary --text'),
  'grep egrep fgrep': grep,
  rg,
  diff: (invocation) => invocation.files('read', invocation.parse(DIFF).operands, { followsLinks: true }),
  ls: lister(
    `-1aAcCdFghiklmnopqrRsStuUvxX --all --almost-all --human-readable --reverse --recursive --directory --color?
    --sort= --time= --time-style= --full-time --group-directories-first`,
    (parsed) => parsed.has('-R', '--recursive'),
  ),
  tree: lister('-adfFhis -LIP= --dirsfirst --noreport -o=write'),
  du: lister('-abchkmsx -d= --max-depth= --summarize --human-readable --apparent-size --exclude= --time?'),
  df: takingPaths('list', '-ahHiklmPT --human-readable --total --output?'),
  stat: takingPaths('list', '-Ltf -c= --format= --printf='),
  realpath: takingPaths('list', '-ems'),
  readlink: takingPaths('list', '-efmn'),
  tr: takingText('-cCdst'),
  basename: takingText('-a -s='),
  seq: takingText('-w -fs='),
  free: takingText('-bghkmtw --human --mega --giga --total'),
  uptime: takingText('-ps --pretty --since'),
  pwd: takingText('-LP'),
  'true false : sleep dirname': takingText(''),
  'test [': test,
  echo: prints,
  printf: (invocation) => {
    prints(invocation);
    // Both `-v` and `%n` assign to a variable.
    const [format = ''] = invocation.args.slice(invocation.args[0] === '--' ? 1 : 0);
    if (/^-v|%[^a-zA-Z%]{0,20}[hjlLtz]{0,4}n/.test(format)) invocation.runsCode(invocation.args);
  },
  date: (invocation) => {
    // Any operand but a format sets the clock.
    if (invocation.parse(DATE).operands.some((word) => !word.startsWith('+')))
      invocation.needsExactArguments();
  },
});
