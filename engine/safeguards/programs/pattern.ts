// A pattern for a command, such as `compose down -v|--volumes`.
//
//   word        the next word. `a|b` is either, `a(s)` is `a|as`, and `*` stands for any characters
//   a & b       these two words, in either order
//   ...         any number of words
//   $           no more words
//   -v          this option, anywhere. `--env=prod*` and `ENV=prod` also ask for a value, and `!-v` for its absence
//
// Words are written before options. More words may follow those that a pattern names.
// Letter case counts only in the names of options.
import { UNKNOWN } from '../../effects/effects.ts';
import { compileGlob, hasWildcard, type Glob } from '../../policy/glob.ts';
import { optionGiven, type CommandWords, type GivenOption, type Word } from './command-words.ts';

const ANY_WORDS = '...';
const END = '$';
const EITHER_ORDER = '&';

interface Step {
  fits: Glob;
  /** An `address` is a place on the network, such as `s3://*`. An `operand` is anything else that is not a plain word. */
  standsFor: 'subcommand' | 'address' | 'operand';
  isAfterAnyWords: boolean;
}

interface Condition {
  choices: { name: string; fits?: Glob }[];
  isNegated: boolean;
}

export interface Pattern {
  steps: Step[];
  conditions: Condition[];
  isClosed: boolean;
  /** Of two patterns that match, the one that says more decides. */
  weight: number;
}

export interface Match {
  /** The words that the pattern's steps matched. */
  matched: Word[];
  /** Those of them that are subcommands. */
  subcommand: Word[];
  /** The words before them that it took for the values of options. */
  skipped: Word[];
  options: GivenOption[];
  /** It matches only if a word that is unknown until the command runs turns out to fit. */
  isGuess: boolean;
}

const isCondition = (item: string): boolean => /^!|^-.|^\w+=/.test(item);

/** The patterns in a list, with both orders of each `a & b`. */
export function patternsWrittenIn(list: string): string[] {
  return list.split(',').flatMap((written) => {
    const items = written.trim().split(/\s+/);
    const at = items.indexOf(EITHER_ORDER);
    const [first, second] = [items[at - 1], items[at + 1]];
    if (!first || !second) return items.join(' ');
    return [`${first} ${second}`, `${second} ${first}`].map((pair) =>
      items.toSpliced(at - 1, 3, pair).join(' '),
    );
  });
}

export function problemInPattern(written: string): string | undefined {
  const items = written.split(/\s+/);
  const words = items.filter((item) => !isCondition(item));
  if (written === '') return `A command is empty. Write ${ANY_WORDS} for every command`;
  if (items.some((item) => item.split('|').includes('')))
    return `"${written}" has an empty choice. Write choices without spaces, like rm|remove`;
  if (items.some((item) => item.startsWith('!') && !/^!(?:-.|\w+=)/.test(item)))
    return `"${written}" has a ! before a word. Only an option can be ruled out, like !--local`;
  if (items.includes(EITHER_ORDER)) return `"${written}" can have one ${EITHER_ORDER}, between two words`;
  // In `deploy --env prod`, `prod` would be taken for a subcommand, and the pattern would never match.
  if (items.slice(0, words.length).some(isCondition))
    return `"${written}" has a word after an option. Write words first, and an option's value like --env=prod`;
  if (words.indexOf(ANY_WORDS) !== words.lastIndexOf(ANY_WORDS)) return `"${written}" has ${ANY_WORDS} twice`;
  return words.slice(0, -1).includes(END) ? `"${written}" has a word after ${END}, which ends it` : undefined;
}

const withPlural = (choice: string): string[] =>
  choice.endsWith('(s)') ? [choice.slice(0, -3), `${choice.slice(0, -3)}s`] : [choice];

function anyOf(choices: string[]): Glob {
  const exact = new Set(choices);
  const globs = choices.filter(hasWildcard).map(compileGlob);
  return (text) => exact.has(text) || globs.some((fits) => fits(text));
}

function conditionOf(item: string): Condition {
  const choices = item
    .replace(/^!/, '')
    .split('|')
    .map((choice) => {
      const [name = '', ...value] = choice.split('=');
      return { name, fits: value.length > 0 ? compileGlob(value.join('=').toLowerCase()) : undefined };
    });
  return { choices, isNegated: item.startsWith('!') };
}

function roleOf(item: string): Step['standsFor'] {
  if (item.includes('://') || item === '*:*') return 'address';
  return /^[a-z]/i.test(item) ? 'subcommand' : 'operand';
}

export function compilePattern(written: string): Pattern {
  const items = written.split(/\s+/);
  const conditions = items.filter(isCondition).map(conditionOf);
  const words = items.filter((item) => !isCondition(item));
  const steps = words.flatMap((item, index): Step[] => {
    if (item === ANY_WORDS || item === END) return [];
    const fits = anyOf(item.toLowerCase().split('|').flatMap(withPlural));
    return [{ fits, standsFor: roleOf(item), isAfterAnyWords: words[index - 1] === ANY_WORDS }];
  });
  const isClosed = words.at(-1) === END;
  // A step that any word fits says less than one that names a word.
  const vague = words.filter((item) => item === '*').length;
  return {
    steps,
    conditions,
    isClosed,
    weight: steps.length - vague / 2 + conditions.length + Number(isClosed),
  };
}

function optionFor({ choices }: Condition, command: CommandWords): GivenOption | undefined {
  for (const { name, fits } of choices) {
    const given = fits
      ? command.options.findLast((option) => option.name === name)
      : optionGiven(command, name);
    if (given && (!fits || fits((given.value ?? given.next ?? '').toLowerCase()))) return given;
  }
  return undefined;
}

/** Each step takes the first word that fits it, passing only over what may be an option's value. */
function matchWords({ steps, isClosed }: Pattern, words: Word[]): Omit<Match, 'options'> | undefined {
  const [matched, subcommand, skipped]: [Word[], Word[], Word[]] = [[], [], []];
  let next = 0;
  for (const { fits, standsFor, isAfterAnyWords } of steps) {
    for (;;) {
      const word = words[next++];
      if (!word) return undefined;
      if (fits(word.text.toLowerCase())) {
        matched.push(word);
        if (standsFor === 'subcommand') subcommand.push(word);
        break;
      }
      const mayFit =
        standsFor === 'subcommand'
          ? word.text === UNKNOWN && !isAfterAnyWords
          : standsFor === 'address' && word.text.startsWith(UNKNOWN);
      // An unknown word may stand for several, so it may be the whole rest of the pattern.
      if (mayFit && !word.mayBeValue)
        return { matched: [...matched, word], subcommand, skipped, isGuess: true };
      if (isAfterAnyWords) continue;
      if (!word.mayBeValue) return undefined;
      skipped.push(word);
    }
  }
  const rest = isClosed ? words.slice(next) : [];
  if (!rest.every(({ mayBeValue }) => mayBeValue)) return undefined;
  return { matched, subcommand, skipped: [...skipped, ...rest], isGuess: false };
}

export function matchPattern(pattern: Pattern, command: CommandWords): Match | undefined {
  const match = matchWords(pattern, command.words);
  if (!match) return undefined;
  const options: GivenOption[] = [];
  for (const condition of pattern.conditions) {
    const option = optionFor(condition, command);
    if ((option === undefined) !== condition.isNegated) return undefined;
    if (option) options.push(option);
  }
  return { ...match, options };
}

/** The first match that does not depend on an unknown word. */
export function firstMatch(patterns: Pattern[], command: CommandWords): Match | undefined {
  for (const pattern of patterns) {
    const match = matchPattern(pattern, command);
    if (match && !match.isGuess) return match;
  }
  return undefined;
}
