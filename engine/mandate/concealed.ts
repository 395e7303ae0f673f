// A footprint or a rule never holds a secret. It holds the secret's fingerprint in its place.
import { sha256 } from '../json.ts';
import { redactText } from '../text/redact.ts';
import { quote } from '../text/words.ts';

const FINGERPRINT = /<secret:\w+>$/;
const LONGEST_STORED_WORD = 120;
const RANDOM = /(?=[a-z]{0,64}\d)(?=\d{0,64}[a-z])[a-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export function holdsSecret(text: string): boolean {
  return RANDOM.test(text) || redactText(text) !== text;
}

/** Stands for one value without holding it. A mask that stood for any value would let in an attacker's own token. */
export function fingerprint(text: string): string {
  return `<secret:${sha256(text).slice(0, 16)}>`;
}

/** A word as it may be stored. `previous` shows whether it is the value of something like `--token`. */
export function conceal(word: string, previous = ''): string {
  if (word.length > LONGEST_STORED_WORD || word.includes('\n') || holdsSecret(word)) return fingerprint(word);
  const isValue =
    previous.length <= LONGEST_STORED_WORD && /^-|^bearer$/i.test(previous) && !holdsSecret(previous);
  return isValue && holdsSecret(`${previous} ${word}`) ? fingerprint(word) : word;
}

/** Whether `concealed` is `word` with its end replaced by a fingerprint. A start such as `NAME=` may be left. */
function conceals(concealed: string, word: string): boolean {
  const found = FINGERPRINT.exec(concealed);
  if (!found || !word.startsWith(concealed.slice(0, found.index))) return false;
  const value = word.slice(found.index);
  return [value, quote(value)].some((form) => fingerprint(form) === found[0]);
}

/** A later release may recognise other secrets than an approved rule's did, so either side may be the concealed one. */
export function isSameWord(first: string, second: string): boolean {
  return first === second || conceals(first, second) || conceals(second, first);
}

/** A call's word as the rule has it: concealed if it is concealed there, and plain if it is plain there. */
export function spelledAsIn(ruleWords: string[], word: string): string {
  return ruleWords.find((ruleWord) => isSameWord(ruleWord, word)) ?? word;
}
