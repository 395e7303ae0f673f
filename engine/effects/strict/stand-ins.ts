// What the strict walk puts in a word for text that it does not know, but knows something about.
// Each starts with UNKNOWN, so code that has not heard of them takes them for wholly unknown.
import { MAY_SPLIT, UNKNOWN } from '../effects.ts';

/** Digits. Like the next two, it is empty if the command that prints it fails. */
export const NUMBER = `${UNKNOWN}\ufdd1`;
/** The hashes of commits, one a line. */
export const HASH = `${UNKNOWN}\ufdd2`;
/** Lines that each start with a commit's hash and a space. */
export const HASH_FIRST = `${HASH} ${UNKNOWN}`;
/** The name of a branch or a tag. */
export const REF = `${UNKNOWN}\ufdd3`;
/** The value that a variable has in the agent's environment, which may be a secret. */
export const INHERITED = `${UNKNOWN}\ufdd4`;

/** The names that the call's `index`th listing by `find` holds. */
export const found = (index: number): string => `${UNKNOWN}\ufdd5${index}\ufdd5`;
export function listingIn(word: string): number | undefined {
  const index = /^\0\ufdd5(\d+)\ufdd5$/.exec(unsplit(word))?.[1];
  return index === undefined ? undefined : Number(index);
}

/** Text that holds a character above, or one of the marks used in expanding a word, could pass for what it is not. */
export const mayForge = (text: string): boolean => /[\ufdd0-\ufdd5\u{10fffe}\u{10ffff}]/u.test(text);

export const isKnown = (text: string): boolean => !text.includes(UNKNOWN);
export const isNumeric = (text: string): boolean => text === NUMBER || /^(?:0|[1-9]\d{0,17})$/.test(text);
export const unsplit = (word: string): string => word.replaceAll(MAY_SPLIT, '');

/** A word with its numbers and revisions as the slots of a rule. */
export const withSlots = (word: string): string =>
  unsplit(word).replaceAll(NUMBER, '<n>').replaceAll(HASH, '<revision>').replaceAll(REF, '<revision>');
