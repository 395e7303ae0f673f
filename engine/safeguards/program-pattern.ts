// Whether a program pattern in an effect rule, such as `docker compose down`, takes in the start of a program.
import { compileGlob, type Glob } from '../policy/glob.ts';
import { UNKNOWN_PART, type ProgramStart } from './plain-effect.ts';

/** A last `*` adds nothing, since further words never count. */
export function wordsOfPattern(pattern: string): [name: string, ...subcommand: string[]] {
  const [name = '', ...subcommand] = pattern.replace(/\s+\*$/, '').split(/\s+/);
  return [name.toLowerCase(), ...subcommand];
}

/** For a rule that allows: it is that program, and its first words are that subcommand. */
export function isExactly(pattern: string, { program, words }: ProgramStart): boolean {
  const given = [program, ...words];
  return wordsOfPattern(pattern).every((wanted, index) => {
    const word = given[index];
    return word !== undefined && word !== UNKNOWN_PART && compileGlob(wanted)(word);
  });
}

/** `deploy:*` takes in `deploy` too, as it does in some hosts' own rules. */
function compileWord(wanted: string): Glob {
  const matches = compileGlob(wanted);
  return (word) => matches(word) || `${word}:*` === wanted;
}

/** For a rule that tightens: it may be that program and subcommand, in some spelling. */
export function mayBe(pattern: string, { program, words }: ProgramStart): boolean {
  const [name, ...subcommand] = wordsOfPattern(pattern);
  const withoutVersion = program.replace(/[\d.]+$/, '');
  const spellings = [program, withoutVersion, program.replace(/(?:\.\d+)+$/, '')];
  if (program !== UNKNOWN_PART && !spellings.some(compileWord(name))) return false;

  const [first = ''] = words;
  if (subcommand.length === 0 || first === UNKNOWN_PART) return true;
  // Many programs take a subcommand's first letter for it, as in `npm i`.
  const isInitial = first.length === 1 && subcommand.length === 1 && subcommand[0]?.startsWith(first);
  if (isInitial && program !== 'git') return true;
  const wanted = subcommand.map(compileWord);
  // All of git's own options are known, so its first word is its subcommand: `git stash push` is no push.
  if (program === 'git' && !wanted[0]?.(first)) return false;
  // Elsewhere an option's value or a group's name may come between, as in `docker container rm`.
  return words.reduce((found, word) => found + Number(wanted[found]?.(word) ?? false), 0) === wanted.length;
}
