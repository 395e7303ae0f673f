import type { Json, JsonObject } from '../json.ts';
import { clip, plural } from './visible.ts';

export const MASK = '[redacted]';

const SECRET_KEY =
  /authorization|api[_-]?key|token|secret|passw(?:or)?d|passphrase|cookie|bearer|credential|private[_-]?key|mnemonic/i;

// A mask covers only characters that mean nothing to a shell, so it cannot hide a second command on a card.
const VALUE = String.raw`[\w.~+/=@%:!*^,#-]`;
const TOKEN_PREFIX = '(?:sk|rk|gh[pousr]|github_pat|glpat|npm|hf|arc|csb|whsec|xapp|xox[a-z])[-_]';
// Every repeat is bounded, or megabytes of one would overflow the matcher's stack.
const KNOWN_TOKENS = [
  String.raw`${TOKEN_PREFIX}[\w-]{16,8192}`,
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}`,
  String.raw`(?:AIza|ya29\.)[\w-]{30,8192}`,
  String.raw`eyJ[\w-]{8,8192}\.[\w-]{8,8192}\.[\w-]{0,8192}`,
];
const SECRET_NAME = String.raw`(?:api[_-]?key|access[_-]?key|token|secret|passw(?:or)?d|passphrase|credentials?|cookie|signature)`;

/** Each captures the text that leads up to the secret, which stays. */
const SECRET_TEXT = [
  /(-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----(?:\s|\\n))(?:(?:[A-Za-z0-9+/=]{16,8192}|[A-Za-z0-9+/]{0,16}={1,2})(?:\r?\n|\\n|$)){1,500}/g,
  new RegExp(String.raw`(^|[^\w-])(?:${KNOWN_TOKENS.join('|')})`, 'g'),
  /(\bbearer +|authorization["']?: *["']?(?:basic|token) +)[\w.~+/=-]{8,8192}/gi,
  new RegExp(String.raw`(${SECRET_NAME}(?:_key)?\\?["']? ?[=:] ?\\?["']?)${VALUE}{4,8192}`, 'gi'),
  new RegExp(
    String.raw`(${SECRET_NAME} (?<=--[a-z-]{0,20}${SECRET_NAME} ) *["']?)(?!-)${VALUE}{4,8192}`,
    'gi',
  ),
  /(:\/\/[^\s/:@]{1,100}:|(?:^|\s)(?:-u|--user) ["']?[\w.@-]{1,100}:)[\w.~+=%!*^,-]{1,8192}(?=@|["']?(?:\s|$)(?<!:\d+["']?\s?))/g,
];
// One quick pass spares ordinary text the patterns above.
const MAY_HOLD_SECRET = new RegExp(
  [
    'key|token|secret|pass|credential|cookie|signature|bearer|authorization|-u |--user|eyJ|A[KS]IA|AIza|ya29',
    String.raw`://[^\s/:@]{1,100}:`,
    TOKEN_PREFIX,
  ].join('|'),
  'i',
);

export function redactText(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return SECRET_TEXT.reduce((result, pattern) => result.replace(pattern, `$1${MASK}`), text);
}

/** `max_tokens: 500`, `token_amount: 5` and `token: "USDC"` are what a card is about, not credentials. */
function isOtherToken(key: string, value: Json): boolean {
  if (SECRET_KEY.test(key.replace(/token/gi, ''))) return false;
  return typeof value === 'number'
    ? !/token$/i.test(key)
    : typeof value === 'string' && /^[A-Z]{2,5}$/.test(value);
}

function mapMembers(object: JsonObject, convert: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      const isSecret = SECRET_KEY.test(key) && value !== null && typeof value !== 'boolean';
      return [redactText(key), isSecret && !isOtherToken(key, value) ? MASK : convert(value, key)];
    }),
  );
}

function redactValue(value: Json): Json {
  if (typeof value === 'string') return redactText(value);
  if (Array.isArray(value)) return value.map(redactValue);
  return typeof value === 'object' && value !== null ? redact(value) : value;
}

/** The whole input, with credentials masked by key and by shape. */
export function redact(input: JsonObject): JsonObject {
  return mapMembers(input, redactValue);
}

const FILE_TEXT = new Set(['content', 'file_content', 'old_string', 'new_string']);
const SUMMARY = { characters: 80, items: 10, members: 40, depth: 3, scanned: 400 };

function summariseValue(value: Json, depth: number): Json {
  // Masked before it is cut, so that the cut cannot leave half a secret unrecognised.
  if (typeof value === 'string') return clip(redactText(value.slice(0, SUMMARY.scanned)), SUMMARY.characters);
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= SUMMARY.depth) return '…';
  if (!Array.isArray(value)) return summarise(value, depth);
  if (value.length > SUMMARY.items) return `[${value.length} items]`;
  return value.map((item) => summariseValue(item, depth + 1));
}

/** A redacted outline of an input: enough to recognise the call, without its contents. */
export function summarise(input: JsonObject, depth = 0): JsonObject {
  const members = Object.keys(input).length;
  if (members > SUMMARY.members) return { '…': `[${members} members]` };
  return mapMembers(input, (value, key) =>
    typeof value === 'string' && FILE_TEXT.has(key)
      ? `[${plural(value.length, 'character')}]`
      : summariseValue(value, depth + 1),
  );
}

/** A program and its arguments, masked as one command, so that an option's value is known by the option. */
export function redactArguments(words: string[]): string[] {
  return words.map(redactText);
}
