// The general rules, which judge a command that no table lists by the first verb among its words.
import type { CommandWords, Word } from './command-words.ts';
import { candidatesAmong, strongest, type Finding } from './listed.ts';
import type { CommandRule, ProgramTable } from './tables.ts';

/** A path, a file's name, an address or a message is no subcommand. */
const SUBCOMMAND = /^:?[a-z][\w:#-]{0,79}$/i;
const SCRIPT_ENDING = /\.[a-z\d]{1,4}$/;
const MOST_SUBCOMMANDS = 5;
const MOST_PARTS = 16;

export const subcommandsIn = (words: Word[]): string[] =>
  words.map(({ text }) => text).filter((text) => SUBCOMMAND.test(text));

/** The name of a program or script as a subcommand: `deploy.sh` is `deploy`, and `tools.send_mail` is `tools-send_mail`. */
export function nameAsSubcommand(program: string): string[] {
  const name = program.replace(SCRIPT_ENDING, '').replaceAll('.', '-');
  return SUBCOMMAND.test(name) ? [name] : [];
}

/** `delete-bucket`, `db:drop` and `publishRelease` are two parts each. */
const partsOf = (subcommand: string): string[] =>
  subcommand.split(/[_:#-]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);

function firstVerb(rules: CommandRule[], parts: string[], command: CommandWords): Finding[] {
  const words = parts.map((text, at) => ({ text, at, mayBeValue: false }));
  for (let start = 0; start <= words.length; start++) {
    const part = parts[start]?.toLowerCase();
    // A rule that names only options is asked once no word has said anything.
    const asked = rules.filter(({ pattern: { steps } }) =>
      part === undefined ? steps.length === 0 : steps[0]?.fits(part),
    );
    if (asked.length === 0) continue;
    const found = strongest(candidatesAmong(asked, { ...command, words: words.slice(start) }));
    if (found.length > 0)
      return found.map(({ rule: { is, sentence } }) => ({ is, basis: 'words', sentence }));
  }
  return [];
}

/** Empty when none of the words is known. */
export function generalFindings(
  subcommands: string[],
  command: CommandWords,
  general: ProgramTable,
): Finding[] {
  const parts = subcommands.slice(0, MOST_SUBCOMMANDS).flatMap(partsOf).slice(0, MOST_PARTS);
  const own = general.ownRules.length > 0 ? firstVerb(general.ownRules, parts, command) : [];
  return own.length > 0 ? own : firstVerb(general.rules, parts, command);
}
