// A footprint or a rule never holds a secret. It holds the secret's fingerprint in its place.
import type { Contact } from '../effects/effects.ts';
import { sha256 } from '../hashes.ts';
import { redactArguments, redactText } from '../text/redact.ts';
import { quote, splitWords } from '../text/words.ts';

const CREDENTIAL_OPTION = /^((?:-[Hu]|--header|--user)=(?:[\w-]{1,40}: )?)(.*)$/s;
const TAKES_PASSWORD = /^(?:mysql|mariadb|sshpass|redis-cli|mongo)/;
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

/** Whether a program is given a credential that might not look like one, such as a short password. */
export const signsIn = ({ program, flags }: { program: string; flags: string[] }): boolean =>
  TAKES_PASSWORD.test(program) || flags.some((flag) => CREDENTIAL_OPTION.test(flag));

/** Conceals only the value of an option, a variable or a header, so that the founder can still read its name. */
export function concealValue(setting: string, isSecret = false): string {
  const [, name, value = ''] = CREDENTIAL_OPTION.exec(setting) ?? [];
  if (name) return name + fingerprint(value);
  const equals = setting.indexOf('=') + 1;
  return !isSecret && conceal(setting) === setting
    ? setting
    : setting.slice(0, Math.min(equals, 60)) + fingerprint(setting.slice(equals));
}

export function concealWords(words: string[], program: string): string[] {
  const takesPassword = TAKES_PASSWORD.test(program);
  const plain = words.map((word) => splitWords(word)?.[0] ?? word);
  const masked = redactArguments(plain);
  return words.map((word, index) => {
    const previous = words[index - 1] ?? '';
    const isPassword = takesPassword && (/^-p./.test(word) || /^-[pa]$/.test(previous));
    const isHeader = /^(?:-H|--header)$/.test(previous);
    return isPassword || isHeader || masked[index] !== plain[index]
      ? fingerprint(word)
      : conceal(word, previous);
  });
}

export function concealFlags(program: string, flags: string[]): string[] {
  // Each is masked alone: a flag here holds its own value, so the one after it is never that value.
  const isSecret = (flag: string): boolean =>
    flag.includes('=') && redactArguments([program, flag])[1] !== flag;
  return [...new Set(flags.map((flag) => concealValue(flag, isSecret(flag))))].sort();
}

export function concealRequest({ method, host, path, query }: Contact): Contact {
  const plain = (text: string): string => conceal(text).replaceAll('*', '%2A');
  // A webhook's secret can be recognised only in the whole address, so the whole is masked and then compared.
  const unmasked = new Set(redactText(`https://${host}${path}`).split('/'));
  return {
    method: method.replace(/[^A-Z+]/g, '').slice(0, 20) || 'OTHER',
    host: host.replaceAll('*', '%2A'),
    path: path
      .split('/')
      .map((part) => (part === '' || unmasked.has(part) ? plain(part) : fingerprint(part)))
      .join('/'),
    query: [...new Set(query.map((name) => plain(name) || '='))].sort(),
  };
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
