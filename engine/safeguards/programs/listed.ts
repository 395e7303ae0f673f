// Which of a table's rules decide a command.
import type { CommandWords } from './command-words.ts';
import { matchPattern, type Match } from './pattern.ts';
import { isSafeguard, type CommandClass } from './schema.ts';
import type { CommandRule } from './tables.ts';

/** What a command is, and why. */
export interface Finding {
  is: CommandClass;
  /** `listed` by its program's table, going by its `words` alone, or `possible` for all that is known of it. */
  basis: 'listed' | 'words' | 'possible';
  sentence?: string;
  match?: Match;
}

interface Candidate {
  rule: CommandRule;
  match: Match;
}

export const isHarmless = ({ is }: { is: CommandClass }): boolean => !isSafeguard(is);

export function candidatesAmong(rules: CommandRule[], command: CommandWords): Candidate[] {
  const candidates: Candidate[] = [];
  for (const rule of rules) {
    const match = matchPattern(rule.pattern, command);
    if (match) candidates.push({ rule, match });
  }
  return candidates;
}

const endOf = ({ match }: Candidate): number => match.subcommand.at(-1)?.at ?? Infinity;

/** The rule that says most comes first, then the one whose subcommand comes first, and then the one that warns. */
const byPrecedence = (first: Candidate, second: Candidate): number =>
  second.rule.pattern.weight - first.rule.pattern.weight ||
  Math.sign(endOf(first) - endOf(second) || 0) ||
  Number(isHarmless(first.rule)) - Number(isHarmless(second.rule));

/** Rules that tie all count, so that a command can both publish and destroy. */
export function strongest(candidates: Candidate[]): Candidate[] {
  const [best] = candidates.toSorted(byPrecedence);
  return best ? candidates.filter((each) => byPrecedence(best, each) === 0) : [];
}

/** Empty when the rules do not list the command. */
export function listedFindings(rules: CommandRule[], command: CommandWords): Finding[] {
  const candidates = candidatesAmong(rules, command);
  // In `npm -s run publish`, a rule knows `run` as a subcommand, so it is not the value of `-s`.
  const subcommands = new Set(candidates.flatMap(({ match }) => match.subcommand));
  const fitting = candidates.filter(({ match }) => !match.skipped.some((word) => subcommands.has(word)));
  const certain = strongest(fitting.filter(({ match }) => !match.isGuess));
  const reached = Math.max(0, ...certain.map(({ match }) => match.subcommand.length));
  const guesses = fitting.filter(
    ({ rule, match }) => match.isGuess && !isHarmless(rule) && match.matched.length > reached,
  );
  return [
    ...certain.map(({ rule: { is, sentence }, match }): Finding => ({
      is,
      basis: 'listed',
      sentence,
      match,
    })),
    ...guesses.map(({ rule: { is } }): Finding => ({ is, basis: 'possible' })),
  ];
}
