// Which words count as secrets changes as their recognition improves, while an approved mandate stays as it is.
// So a word and its fingerprint have to match, whichever of the two a rule holds.
import { quote } from '../text/words.ts';
import { fingerprint } from './secret-paths.ts';

const FINGERPRINT = /<secret:\w+>$/;

/** `concealed` may keep a start, such as `NAME=`. */
function conceals(concealed: string, word: string): boolean {
  const found = FINGERPRINT.exec(concealed);
  if (!found || !word.startsWith(concealed.slice(0, found.index))) return false;
  const value = word.slice(found.index);
  return [value, quote(value)].some((form) => fingerprint(form) === found[0]);
}

export function isSameWord(first: string, second: string): boolean {
  return first === second || conceals(first, second) || conceals(second, first);
}

/** A call's word as a rule's words spell it. */
export function spelledAsIn(ruleWords: string[], word: string): string {
  return ruleWords.find((ruleWord) => isSameWord(ruleWord, word)) ?? word;
}
