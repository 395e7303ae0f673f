// Where text that is only known when the command runs may go. It must never become a path, option, host or program.
import { setOf } from '../../table.ts';
import { quote } from '../../text/words.ts';
import { MAY_SPLIT, SUBSTITUTED_FILE, UNKNOWN, type ProgramRun } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { withoutFolderOptions } from '../programs/git.ts';
import { messageAt } from '../spelling.ts';
import { isKnown, listingIn, NUMBER, unsplit, withSlots } from './stand-ins.ts';

/** No word makes these do more than print or wait. */
const TAKES_ANY_WORD = setOf('echo basename dirname true false : sleep seq');
/** These treat all of their last operands alike, and only read or list them. */
const TAKES_FOUND =
  setOf(`cat zcat tac nl head tail wc cut sort grep egrep fgrep rg sed awk gawk mawk jq strings file
  md5sum sha1sum sha256sum sha512sum shasum cksum ls stat du realpath readlink`);
const COMPARES_FILES = setOf('diff cmp comm join paste');
export const WRAPS = setOf('timeout time nice ionice stdbuf env');
const COMPARES = /^(?:!?=|==|-(?:eq|ne|lt|le|gt|ge))$/;

const REVISION = String.raw`(?:(?:(?:origin|upstream)/)?<revision>|\w[\w/-]*(?:\.\w+)*)(?:[~^](?:\d*|<n>))*`;
const REVISIONS = new RegExp(String.raw`^${REVISION}(?:\.\.\.?(?:${REVISION})?|:\w[\w./-]*)?$`);
const GIT_FILTER = /^--(?:grep|author|committer|since|after|until|before)$/;

const isOneWord = (word: string): boolean => !word.includes(MAY_SPLIT);
const isOption = (word = ''): boolean => /^-(?!\d+$)[^=]*$/.test(word);

/** A word that may vanish would hand the option before it the next word, and so change how the rest is read. */
function mayShift({ argv, judgedBy }: ProgramRun, index: number): boolean {
  const mayVanish = !isOneWord(argv[index] ?? '') && argv[index]?.startsWith(UNKNOWN);
  const rest = argv.slice(index + 1);
  const matters = judgedBy === 'arguments' ? rest.length > 0 : rest.slice(0, -1).some(isOption);
  return Boolean(mayVanish) && isOption(argv[index - 1]) && matters;
}

/** Whether a number or a revision stands where a rule's slot could, and is harmless there even if it is empty. */
function fitsSlot({ run }: Invocation, index: number): boolean {
  const { argv, program, judgedBy } = run;
  const word = withSlots(argv[index] ?? '');
  if (!isKnown(word) || mayShift(run, index)) return false;
  const isNumber = /^(?:--[\w-]+=)?<n>$/.test(word);
  if (program === 'git') {
    // Two empty revisions leave `..`, and `git diff` compares any two paths if one is outside the repository.
    const operands = withoutFolderOptions(argv).filter((each) => !each.startsWith('-'));
    const mayClimb = /^<revision>\.\.(?:<revision>)?$/.test(word) && operands[1] === 'diff';
    return isNumber || (REVISIONS.test(word) && !(mayClimb && operands.length > 3));
  }
  if (judgedBy !== 'arguments')
    return isNumber && (program === 'exit' || (/^(?:head|tail)$/.test(program) && isOption(argv[index - 1])));
  return (
    isNumber || (program === 'gh' && /^(?:<revision>|\/?repos\/[\w{}./-]+\/<n>(?:\/[\w/-]*)?)$/.test(word))
  );
}

/** With so few words, `test` cannot take one for `-v`, whose operand it would evaluate. */
function isPlainTest(args: string[]): boolean {
  const words = args.slice(args[0] === '!' ? 1 : 0, args.at(-1) === ']' ? -1 : undefined);
  if (!words.every((word) => isOneWord(word) || unsplit(word) === NUMBER)) return false;
  return words.length === 2
    ? /^-[nz]$/.test(words[0] ?? '')
    : words.length === 3 && COMPARES.test(words[1] ?? '');
}

/** Whether a program that is described in full takes the word as mere text. */
function isOnlyText({ run, args }: Invocation, index: number): boolean {
  const { argv, program } = run;
  const [word = '', previous = '', beforeThat] = [argv[index], argv[index - 1], argv[index - 2]];
  if (TAKES_ANY_WORD.has(program)) return true;
  if (program === 'printf') {
    const [format = '-'] = args;
    // Zsh evaluates what a numeric directive is given.
    const isHarmless = unsplit(word) === NUMBER || !format.replace(/%(?:%|[\d.-]*s)/g, '').includes('%');
    return index > 1 && !format.startsWith('-') && isHarmless;
  }
  if (program === 'test' || program === '[') return isPlainTest(args);
  if (listingIn(word) !== undefined) {
    const isOperand = run.files.slice(run.redirected.length).some(({ isFound }) => isFound);
    return TAKES_FOUND.has(program) && index === argv.length - 1 && isOperand;
  }
  if (!isOneWord(word)) return false;
  const isValueOf = (option: RegExp): boolean =>
    (option.test(previous) && !isOption(beforeThat)) || option.test(/^([\w-]+)=/.exec(word)?.[1] ?? '');
  switch (program) {
    case 'grep':
    case 'egrep':
    case 'fgrep':
    case 'rg':
      // A file's name would have been refused already, so a word that cannot start with a dash is a pattern.
      return (
        /^[^-\0]/.test(word) ||
        (/^(?:-e|--)$/.test(previous) &&
          !/^-.*[defgmtABCMT]$|^--./.test(beforeThat ?? '') &&
          !(program === 'rg' && isOption(beforeThat)))
      );
    case 'jq':
      return beforeThat === '--arg' && /^\w+$/.test(previous);
    case 'git':
      return isValueOf(GIT_FILTER) && !argv.slice(0, index).includes('--');
    default:
      return false;
  }
}

/** Whether a word that is spelled as a message may be something else, because the option before it takes no value. */
const mayBeOperand = (argv: string[], index: number): boolean =>
  (isOption(argv[index - 1]) && messageAt(argv, index - 1) !== undefined) ||
  (argv[2] === 'review' && argv[index - 1] === '--comment');

const quoteAroundSlots = (word: string): string =>
  withSlots(word).replace(/(<n>|<revision>)|(?:(?!<n>|<revision>)[^])+/g, (part, slot) =>
    slot ? part : quote(part),
  );

/** Refuses a run with an unknown word where that could matter. The words that may stay are spelled as slots. */
export function checkUnknownWords(invocation: Invocation): void {
  const { recorder, run, launches } = invocation;
  const { argv, program, judgedBy } = run;
  const refuse = (): void =>
    recorder.cannotAnalyse(`gives ${quote(program.slice(0, 40))} a word that is only known when it runs`);
  const isDescribed = judgedBy !== 'arguments';
  if (!Object.values(run.variables).every(isKnown)) refuse();
  const onlyReads = isDescribed && (TAKES_FOUND.has(program) || COMPARES_FILES.has(program));
  if (argv.some((word) => word.includes(SUBSTITUTED_FILE)) && !onlyReads) refuse();
  // The command that a wrapper starts is checked as a run of its own.
  const ownWords =
    isDescribed && WRAPS.has(program) ? argv.length - (launches[0]?.argv?.length ?? 0) : argv.length;
  if (argv.slice(0, ownWords).every(isKnown)) return;
  const plain = withoutFolderOptions(argv);
  const spelled = argv.map((word, index) => {
    const position = index - (argv.length - plain.length);
    const message = messageAt(plain, position);
    if (isKnown(word) || index >= ownWords) return message ?? quote(word);
    if (message !== undefined && isOneWord(word) && !mayBeOperand(plain, position)) return message;
    if (!(isDescribed && isOnlyText(invocation, index)) && !fitsSlot(invocation, index)) refuse();
    return quoteAroundSlots(word);
  });
  run.argv = argv.map(withSlots);
  if (!isDescribed) run.spelled = spelled;
}
