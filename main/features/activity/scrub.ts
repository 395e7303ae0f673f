import { MASK, redactText } from '../../../engine/text/redact.ts';
import { clip, visible } from '../../../engine/text/visible.ts';

const SPEECH_LENGTH = 96;
const TOOL_LENGTH = 48;
const GAP = '…';

// Whole words go, whatever else they hold: guessing which part of an address is harmless is how one leaks.
const PRIVATE_WORD = /[\p{N}@/\\_=]|[\p{L}\]][.:。]\p{L}|[\p{L}\p{M}-]{24}|\[\.\]/u;
// These scripts put no spaces between words, so a long run of them is a sentence and not a token.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

function isPrivate(word: string): boolean {
  const plain = word.replace(/\p{Default_Ignorable_Code_Point}/gu, '').replace(UNSPACED, ' ');
  return word.includes(MASK) || PRIVATE_WORD.test(plain);
}

/** The first sentence that a model said, without links, addresses, paths, numbers or tokens. */
export function scrubSpeech(text: string): string {
  const prose = redactText(text.normalize('NFKC'))
    .replace(/<think>[^]*?(?:<\/think>|$)|```[^]*?(?:```|$)/g, '\n')
    .replace(/^ {0,3}(?:[#>-]+|\d+\.) |[*`]/gm, '')
    .trim();
  const [sentence = ''] = prose.split(/(?<=[.!?])\s|(?<=。)(?![a-z])|\n/i, 1);
  const words = sentence
    .trim()
    .split(/\s+/)
    .map((word) => (isPrivate(word) ? GAP : word))
    .filter((word, index, all) => word !== GAP || all[index - 1] !== GAP);
  return words.some((word) => /\p{L}/u.test(word)) ? clip(visible(words.join(' ')), SPEECH_LENGTH) : '';
}

/** An agent chooses the name that it calls, so anything not shaped like a tool's name is left out. */
export function scrubToolName(tool: string): string {
  const [name = ''] = tool.split('@', 1);
  const isName = /^[\w-]+(?:\.[\w-]+)?(?:@[\d.]+)?$/.test(tool) && redactText(name) === name;
  return isName ? clip(name, TOOL_LENGTH) : 'a tool';
}
