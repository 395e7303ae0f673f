// The general rules, which judge a command that no table lists by the first verb among its words.
import { nameOf } from '../../effects/paths.ts';
import type { CommandWords, Word } from './command-words.ts';
import { candidatesAmong, isHarmless, strongest, type Finding } from './listed.ts';
import type { CommandRule, ProgramTable } from './tables.ts';

/** A path, a file's name, an address or a message is no subcommand. */
const SUBCOMMAND = /^:?[a-z][\w:#-]{0,79}$/i;
const SCRIPT_ENDING = /\.[a-z\d]{1,4}$/i;
const MOST_SUBCOMMANDS = 5;
const MOST_PARTS = 16;

export const subcommandsIn = (words: Word[]): string[] =>
  words.map(({ text }) => text).filter((text) => SUBCOMMAND.test(text));

/** The name of a program or script as a subcommand: `deploy.sh` is `deploy`, and `tools.send_mail` is `tools-send_mail`. */
export function nameAsSubcommand(path: string): string[] {
  // The name keeps its capitals, which divide the parts of `sendMail.js`.
  const name = nameOf(path.replaceAll('\\', '/')).replace(SCRIPT_ENDING, '').replaceAll('.', '-');
  return SUBCOMMAND.test(name) ? [name] : [];
}

/** `delete-bucket`, `db:drop` and `publishRelease` are two parts each. */
const partsOf = (subcommand: string): string[] =>
  subcommand.split(/[_:#-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})/).filter(Boolean);

function findingsOf(rules: CommandRule[], command: CommandWords): Finding[] {
  const found = strongest(candidatesAmong(rules, command));
  return found.map(({ rule: { is, sentence } }) => ({ is, basis: 'words', sentence }));
}

function firstVerb(rules: CommandRule[], parts: string[], command: CommandWords): Finding[] {
  const words = parts.map((text, at) => ({ text, at, mayBeValue: false }));
  for (const { text, at } of words) {
    const part = text.toLowerCase();
    const asked = rules.filter(({ pattern }) => pattern.steps[0]?.fits(part));
    const found = findingsOf(asked, { ...command, words: words.slice(at) });
    if (found.length > 0) return found;
  }
  return [];
}

/** An option can make a harmless verb harmful, as in `build --push`. After `list`, it only says what to list. */
function byVerbAndOptions(rules: CommandRule[], parts: string[], command: CommandWords): Finding[] {
  const byVerb = firstVerb(rules, parts, command);
  if (byVerb.some((finding) => finding.is === 'looks' || !isHarmless(finding))) return byVerb;
  const aboutOptions = rules.filter(({ pattern }) => pattern.steps.length === 0);
  const byOptions = findingsOf(aboutOptions, command);
  return byOptions.length > 0 ? byOptions : byVerb;
}

/** Empty when none of the words is known. */
export function generalFindings(
  subcommands: string[],
  command: CommandWords,
  general: ProgramTable,
): Finding[] {
  const parts = subcommands.slice(0, MOST_SUBCOMMANDS).flatMap(partsOf).slice(0, MOST_PARTS);
  const own = byVerbAndOptions(general.ownRules, parts, command);
  return own.length > 0 ? own : byVerbAndOptions(general.rules, parts, command);
}

/** In `acme -e test deploy`, `test` may be the verb or a value, so the graver reading counts. */
export function subcommandFindings(name: string[], command: CommandWords, general: ProgramTable): Finding[] {
  const read = (words: Word[]): Finding[] =>
    generalFindings([...name, ...subcommandsIn(words)], command, general);
  const found = read(command.words);
  const certain = command.words.filter(({ mayBeValue }) => !mayBeValue);
  if (certain.length === command.words.length || !found.every(isHarmless)) return found;
  const withoutValues = read(certain);
  return found.length > 0 && withoutValues.every(isHarmless) ? found : withoutValues;
}
