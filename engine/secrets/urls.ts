// Secrets in addresses: the user part, values in the query, and the paths of webhooks. The host always stays.
import { matchAt, type Source, type Span } from './source.ts';
import { isPlaceholder, looksRandom, sampleOf, secretAt } from './values.ts';

const AFTER_SCHEME = /:\/\/((?:(?!:\/\/)[^\s"'`\\]){1,1024})/g;
const WEB_SCHEME = /(?:https?|wss?)$/i;
/** With these, a user part that has no password is a token. With ssh or postgres it is a name. */
const TOKEN_AS_USER = /(?:https?|wss?|nats|rediss?)$/i;
const ONLY_A_USER = /^(?:git|oauth2|x-access-token)$/;
const NO_PASSWORD = /^(?:|x|x-oauth-basic)$/i;
/** Go's form for MySQL, Oracle's for JDBC, and a proxy's address need no `://`. */
const WITHOUT_SCHEME =
  /@(?:tcp|unix)\((?<=:([^\s:"'`;&|<>()]{1,100})@\w+\()|(?:jdbc:oracle:\w{1,10}:\w{1,40}\/|(?:-x |proxy[= ])["']?[\w.-]{1,40}:(?!\/))([^\s"'`;&|<>()]{1,100})@/dgi;

/** Names that mean a secret only in a query. The second group needs a value that looks random. */
const QUERY =
  /[?&](?:amp;)?(?:(key|sig|signature|auth|hmac|x-(?:amz|goog)-signature)|code|appid|k|ticket|session|sid)=/gi;

/** Whoever knows one of these addresses can use it. The pattern ends where the secret starts. */
const SECRET_PATH = new RegExp(
  `^(?:${[
    String.raw`hooks\.slack(?:-gov)?\.com/\w+/(?:[\w-]+/){0,3}`,
    String.raw`(?:\w+\.)?discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\w+/`,
    String.raw`api\.telegram\.org/(?:file/)?bot`,
    String.raw`hooks\.zapier\.com/hooks/\w+/\w+/`,
    String.raw`maker\.ifttt\.com/[\w/-]+/key/`,
    String.raw`api\.vercel\.com/v\d/integrations/deploy/\w+/`,
    String.raw`hc-ping\.com/`,
    String.raw`[\w.-]+\.(?:infura\.io|alchemy\.com|alchemyapi\.io)/(?:ws/)?v\d/`,
  ].join('|')})`,
  'i',
);
const HOOK = /hook(?:s|b2)?\b/i;
const SEGMENT = /[\w:@.~%=+-]*/y;

export const URL_STEMS = String.raw`://|@tcp\(|@unix\(|jdbc:|proxy|-x |[?&]\w{1,9}=`;

/** Where the user part ends in what follows `://`, or -1. */
function endOfUserPart(rest: string, isWeb: boolean): number {
  const first = rest.indexOf('@');
  const cut = rest.search(/[/?#]/);
  if (first < 0 || rest.startsWith('[')) return -1;
  // A password may hold these characters unescaped, but after a port they start the path.
  const isPassword = isWeb ? /^[^/?#:]*:(?!\d*[/?#]|\$\{?\w+\}?\/)/ : /^[^/?#:]*:(?!\d+[/?])/;
  if (cut >= 0 && cut < first && !isPassword.test(rest)) return -1;
  const length = rest.slice(first).search(isWeb ? /[/?#,;&|]/ : /(?<=@[\w.:-]+)[/?,;&|]/);
  return rest.lastIndexOf('@', length < 0 ? undefined : first + length);
}

function* userPart(source: Source, schemeEnd: number, rest: string): Generator<Span> {
  const scheme = /[\w+.:-]*$/.exec(source.before(schemeEnd, 30))?.[0] ?? '';
  const isWeb = WEB_SCHEME.test(scheme);
  const end = endOfUserPart(rest, isWeb);
  if (end < 0) return;
  const start = schemeEnd + 3;
  const [user = '', ...others] = rest.slice(0, end).split(':');
  const password = others.join(':');
  const isKey =
    looksRandom(user) ||
    (TOKEN_AS_USER.test(scheme) && NO_PASSWORD.test(password) && !ONLY_A_USER.test(user));
  if (isKey && !isPlaceholder(user)) yield [start, Math.min(start + user.length, source.plainEnd(start))];
  if (isPlaceholder(password) || (isKey && NO_PASSWORD.test(password))) return;
  const from = start + user.length + 1;
  // A quoted word that starts with an address is that address, unless it is given to a shell as a script.
  const quoteAt = schemeEnd - scheme.length - 1;
  const isScript = /\s-\w?c $/.test(source.before(quoteAt, 5));
  yield source.restOfQuote(isScript ? -1 : quoteAt, from, start + end);
}

function* pathSecrets(start: number, rest: string): Generator<Span> {
  const known = SECRET_PATH.exec(rest)?.[0].length;
  if (known !== undefined) {
    const secret = matchAt(SEGMENT, rest, known)?.[0] ?? '';
    if (!isPlaceholder(secret)) yield [start + known, start + known + secret.length];
    return;
  }
  const [path = ''] = rest.split(/[?#;&|<>()]/, 1);
  const hook = path.search(HOOK);
  if (hook < 0) return;
  for (const { 1: segment = '', index } of path.matchAll(/\/([\w@.~%=+-]+)/g))
    if (index > hook && looksRandom(segment)) yield [start + index + 1, start + index + 1 + segment.length];
}

export function* findInUrls(source: Source): Generator<Span> {
  for (const { 1: rest = '', index } of source.matches(AFTER_SCHEME)) {
    if (rest.includes('@')) yield* userPart(source, index, rest);
    yield* pathSecrets(index + 3, rest);
  }
  for (const { 0: name, 1: isAlwaysSecret, index } of source.matches(QUERY)) {
    const spans = secretAt(source, index + name.length);
    yield* spans.filter((span) => isAlwaysSecret || looksRandom(sampleOf(source, span)));
  }
  for (const { indices } of source.matches(WITHOUT_SCHEME)) {
    const span = indices?.[1] ?? indices?.[2];
    if (span && !isPlaceholder(sampleOf(source, span)) && !sampleOf(source, span).includes('${')) yield span;
  }
}
