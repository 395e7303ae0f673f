// What the name of a variable, option, header or member says about its value.

/**
 * - `password`: any value is secret, however short or ordinary.
 * - `credential`: a key or token, which prose also talks about.
 * - `possible`: secret only if the value looks random.
 */
export type Secrecy = 'password' | 'credential' | 'possible';

/** Every name that `secrecyOf` accepts holds one of these. */
export const NAME_STEMS =
  'pass|pw|secret|token|key|auth|cred|cookie|signature|mnemonic|phrase|bearer|salt|jwt|_pat\\b|cv[vc]\\b|otp\\b|sessionid|\\bpin\\b|_pin\\b|psk\\b';

const HAS_STEM = new RegExp(NAME_STEMS, 'i');
const LONGEST_NAME = 200;

const anyOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const PASSWORD =
  /(?:passw(?:or)?ds?|passphrase|passcode|pwd|mnemonic)$|^(?:pw|psk|cv[vc]|t?otp)$|^(?:db|pg|ssh|my|sql|root|admin|user|smtp|ftp|require|(?:src|dest)?(?:store|key))?pass$|^(?:root|bind)pw$|^masterauth$/;
const CREDENTIAL =
  /(?:secrets?|token|credentials?|(?:api|access|secret|private|priv|auth|app|license|master)keys?)$|^(?:authorization|cookies?|bearer|creds|jwt)$/;
const POSSIBLE = anyOf('key keys auth tokens signature salt pat sessionid');

/** After the secret word, these only say which one it is, or how it is written. */
const VARIANT = anyOf(`prod production dev staging stage test live local old new current confirm confirmation
  value raw plain plaintext text string str data base64 b64 hex hash base pem json header`);
/** At the end, these make it a fact about a secret: `token_file`, `password_length`. */
const FACT = anyOf(`file files path dir folder url uri endpoint host port name names id ids arn ref type kind
  count length len size limit budget usage amount price cost address symbol decimals balance ttl expiry expires
  expiration at in timeout age days seconds policy mode method provider format algorithm enabled required stdin fd
  env var field label prompt hint command cmd helper store manager region version prefix pattern regex user username
  sock socket email domain scope scopes authentication go ts js tsx py rs rb md txt yml yaml sh`);
/** At the start, these make it a switch or a quantity: `--no-password`, `max_token`. */
const SWITCH = anyOf(
  'no ask with without show use skip has is allow enable disable require max min num total',
);
const OTHER_TOKEN =
  anyOf(`page next continuation pagination cursor sync resume cancellation idempotency pad eos bos
  unk sep cls mask stop start end per from to buy sell base quote input output design`);
const OTHER_PASS = anyOf(
  'first second last single multi two render compiler boarding tests should must will',
);
const OTHER_KEY =
  anyOf(`public pub publishable primary foreign sort partition range hash row cache idempotency object
  s3 issue project routing hot short lookup group map index unique translation host action meta storage tag`);
const SECRET_KEY =
  anyOf(`api access secret private priv signing encryption encrypt master license licence auth client
  account app application subscription admin service session shared deploy consumer functions hmac jwt webhook write`);

function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|(?<=[sSbB]|base|BASE)(?:3|64)/g) ?? [];
  return words
    .join(' ')
    .toLowerCase()
    .replace(/ (?=\d)/g, '')
    .split(' ');
}

function secrecyOfWord(word: string, previous: string, name: string): Secrecy | undefined {
  const isVariable = previous !== '' && name === name.toUpperCase();
  if (word === 'pass' && OTHER_PASS.has(previous)) return undefined;
  if (PASSWORD.test(word) || (word === 'phrase' && /^(?:pass|seed|recovery|secret)$/.test(previous)))
    return 'password';
  if (word === 'pin' && /^(?:|card|sim|user|admin|security)$/.test(previous)) return 'credential';
  if (word === 'token' && OTHER_TOKEN.has(previous)) return undefined;
  if (CREDENTIAL.test(word)) return 'credential';
  if (/^keys?$/.test(word) && OTHER_KEY.has(previous)) return undefined;
  if (/^keys?$/.test(word) && SECRET_KEY.has(previous)) return 'credential';
  if (word === 'auth' && (name.endsWith('_auth') || /^(?:basic|x)$/.test(previous))) return 'credential';
  if (!POSSIBLE.has(word)) return undefined;
  return isVariable && !word.endsWith('s') ? 'credential' : 'possible';
}

export function secrecyOf(name: string): Secrecy | undefined {
  if (name.length > LONGEST_NAME || !HAS_STEM.test(name)) return undefined;
  const words = wordsOf(name);
  while (words.length > 1 && VARIANT.has(words.at(-1) ?? '')) words.pop();
  if (words.length > 1 && (SWITCH.has(words[0] ?? '') || FACT.has(words.at(-1) ?? ''))) return undefined;
  const found = words.map((word, index) => secrecyOfWord(word, words[index - 1] ?? '', name));
  if (found.at(-1)) return found.at(-1);
  // API_KEY_OPENAI is a secret, but token_bucket is not.
  if (!found.some((secrecy) => secrecy === 'password' || secrecy === 'credential')) return undefined;
  return name === name.toUpperCase() && !words.includes('pass') ? 'credential' : 'possible';
}
