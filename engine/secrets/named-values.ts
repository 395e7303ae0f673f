// Values that a name marks as secret: variables, long options, headers, and members of JSON, YAML, XML or code.
import { NAME_STEMS, secrecyOf, type Secrecy } from './names.ts';
import { matchAt, MOST_PLACES, type Source, type Span } from './source.ts';
import {
  hidesNothing,
  isCoin,
  looksLikePassword,
  looksLikePath,
  looksRandom,
  sampleOf,
  secretAt,
} from './values.ts';

const REST_OF_NAME = new RegExp(String.raw`(?:${NAME_STEMS})[\w.-]*`, 'gi');
const LONGEST_NAME = 100;
const QUOTE = String.raw`(?:\\{0,3}["'])`;
const GAP = String.raw`[ \t]{0,40}`;

/** What can stand between a name and its value. The first that fits is taken. */
const JOINS = {
  pair: String.raw`${QUOTE}?[,\s]{1,40}(?:--|${QUOTE}|Parameter)?[vV]alue${QUOTE}?(?: ?[:=] ?| )`,
  typed: String.raw`: ?(?:str|string|String|&str) ?= ?`,
  equals: String.raw`=(?![=~>])`,
  assigned: String.raw`${QUOTE}?\]?${GAP}(?::=|=>|\?=|:-|=(?![=~])|:(?![:=]|//))${GAP}`,
  listed: String.raw`${QUOTE}, ?(?=${QUOTE})`,
  element: '>',
  spaced: String.raw`${QUOTE}?(?: is:?| to)?[ \t]{1,40}(?:\\\r?\n${GAP})?`,
};
type Join = keyof typeof JOINS;
const JOIN_NAMES = Object.keys(JOINS) as Join[];
const JOIN = new RegExp(`(${Object.values(JOINS).join(')|(')})`, 'y');

const SCHEME =
  /(?:[\\f]?["'`])?(?:bearer|basic|token|bot|api-?key|key|digest|negotiate|ntlm|oauth|ssws|splunk|jwt|dpop|client-id|[a-z][a-z\d]*(?:-[a-z\d]+)*-(?:key|token|oauthtoken|sha256)|[a-z]{2,20}(?= [\w+/=.-]{12})) +/iy;
const SETS_A_VALUE =
  /(?:\b(?:set|setx|setenv|config|ENV|ARG)|set-secret)(?: +-[\w-]+){0,2} +["']?(?:\/\/\S+:)?$/;
/** After these, a quoted word is one `name=value` or one header, and never a script. */
const TAKES_ONE_SETTING =
  /(?:(?:docker|podman|kubectl) .* -e|\s-H|--(?:env|header|build-arg|from-literal|data-urlencode)|\bexport)[ =]["']$/;
const COOKIE = /;? ?[\w.-]{1,100}=/y;
const COMMON_WORD =
  /^(?:an?|the|is|are|was|must|should|cannot|can|not|too|at|you|your|please|it|this|use|see|enter)$/i;
const IDENTIFIER = /^[&*!]?[a-z_]+(?:\??\.[a-z_]+)*$/i;
const SUBSCRIPT = /^[a-z_][\w.]*\[(?:["']|$)|^(?:Optional|List|list|dict)\[/i;
const BLOCK = /[|>][-+]?\r?\n[-+]? {1,40}(?![ -])/y;
const MOST_COOKIES = 50;

interface NamedValue {
  name: string;
  secrecy: Secrecy;
  join: Join;
  /** The text between the name and the value. */
  separator: string;
  nameAt: number;
  valueAt: number;
}

function startOfName(text: string, from: number): number {
  let start = from;
  while (start > 0 && from - start < LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The n of a written \n is not part of the name.
  return text[start - 1] === '\\' && start < from && /[nrt]/.test(text.charAt(start)) ? start + 1 : start;
}

/** Whether this way of joining says that a value follows, or might as well be prose or a list. */
function isExplicit(source: Source, { name, join, separator, nameAt, secrecy }: NamedValue): boolean {
  const isOption = name.startsWith('-');
  if (join === 'listed')
    return isOption || (/^authorization$|[_-]/i.test(name) && source.text[nameAt - 2] === '(');
  if (join === 'spaced') {
    if (/is|to/.test(separator)) return false;
    const before = source.before(nameAt, 40);
    if (isOption) return true;
    return SETS_A_VALUE.test(before) && (/[A-Z_.-]/.test(name) || /config\w* set/i.test(before));
  }
  // Without a space, a colon also joins the parts of a scope, a script's name or an ARN.
  if (separator === ':') return secrecy === 'password' || /^authorization$|-/i.test(name);
  const isTestResult = name === 'PASS' || (name === 'pass' && /\w $/.test(source.before(nameAt, 2)));
  return join === 'equals' || !isTestResult;
}

function readValue(source: Source, { nameAt, valueAt, join, separator }: NamedValue): Span {
  const { text } = source;
  const isQuotedWithName = /["']/.test(text.charAt(nameAt - 1)) && !/["']/.test(separator);
  const mayBeSetting = isQuotedWithName && source.plainEnd(valueAt) > valueAt;
  if (mayBeSetting && TAKES_ONE_SETTING.test(source.before(nameAt, 200)))
    return source.restOfQuote(nameAt - 1, valueAt);
  const isAssignedInFile = source.kind && join === 'assigned' && separator.endsWith(' ');
  if (isAssignedInFile && /(?:^|\n)[ \t+-]*$/.test(source.before(nameAt, 40)))
    return source.restOfLine(valueAt);
  const [start, end] = source.valueAt(valueAt);
  if (start > valueAt) return [start, end];
  // Unquoted, it ends where the list or object around it goes on.
  const sample = sampleOf(source, [start, end]);
  const next = sample.search(/^[[{]/.test(sample) ? /,[\w.-]+=|,$/ : /,[\w.-]+=|[,}\]]{1,5}$/);
  return [start, next < 0 || sample.length < end - start ? end : start + next];
}

/** In `token = read(file)`, `{ password: given, … }` and `self.token = token`, what follows the name is code. */
function isExpression({ text, kind }: Source, end: number, value: string, named: NamedValue): boolean {
  const { name, join } = named;
  if (join === 'equals' ? /^[[{](?:["']|$)/.test(value) : /^[[{]/.test(value)) return true;
  if (kind) return false;
  const after = text.charAt(end);
  if (SUBSCRIPT.test(value) || (after === '(' && /^[a-z_][\w.]*$/i.test(value))) return true;
  if (!IDENTIFIER.test(value)) return false;
  if (join === 'equals') return /[,)]/.test(after) && text[end + 1] !== '"' && secrecyOf(value) !== undefined;
  const repeatsName = /[a-z]/.test(name) && name.toLowerCase().split('.').at(-1) === value.toLowerCase();
  return join === 'assigned' && (/[,;)]/.test(after) || value.includes('.') || repeatsName);
}

/** In "fix token: handle expiry", what follows the name is a sentence. A password may be any word but the commonest. */
function isProse({ text }: Source, end: number, value: string, { join, secrecy }: NamedValue): boolean {
  const goesOn = join === 'assigned' && /^ [a-z]/i.test(text.slice(end, end + 2));
  return goesOn && (secrecy === 'password' ? COMMON_WORD : /^[a-z]+$/i).test(value);
}

/** Whether what follows the name is something else than its value. */
function isNoValue(source: Source, [start, end]: Span, value: string, named: NamedValue): boolean {
  const { join, valueAt } = named;
  if (join === 'element' && !source.text.startsWith('</', end)) return true;
  // The next option, or the next name in a list of variables.
  if ((join === 'spaced' || join === 'listed') && /^-|^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return true;
  return start === valueAt && (isExpression(source, end, value, named) || isProse(source, end, value, named));
}

function isSecret(source: Source, span: Span, named: NamedValue): boolean {
  const { name, secrecy, join, separator, valueAt } = named;
  const value = sampleOf(source, span);
  if (hidesNothing(source, span) || isNoValue(source, span, value, named)) return false;
  if (join === 'equals' && source.runsVariable(name)) return false;
  if (secrecy === 'possible') return looksRandom(value);
  if (!isExplicit(source, named) && !(separator === ':' && span[0] > valueAt))
    return secrecy === 'password' && name !== 'PASS' ? looksLikePassword(value) : looksRandom(value);
  if (secrecy === 'password') return !(/^(?:old)?pwd$/i.test(name) && looksLikePath(value));
  // A key's file, and BuildKit's --secret id=…, only say where a secret is.
  const isPointer = value.startsWith('id=') || (/key|cred|cookie/i.test(name) && looksLikePath(value));
  return value.length >= 4 && !isPointer && !(/token$/i.test(name) && isCoin(value));
}

/** Each cookie's value. Their names and separators stay, so a mask hides no more than a variable's value. */
function cookieValues(source: Source, from: number): Span[] {
  const spans: Span[] = [];
  let at = from + (/["']/.test(source.text.charAt(from)) ? 1 : 0);
  while (spans.length < MOST_COOKIES) {
    const name = matchAt(COOKIE, source.text, at)?.[0];
    if (!name) break;
    const start = at + name.length;
    at = source.plainEnd(start);
    spans.push([start, at]);
  }
  return spans;
}

/** The first line of YAML's `name: |`. To a shell that is a pipe into a command, so it takes a file or a random word. */
function blockValue(source: Source, at: number): Span[] {
  const start = at + (matchAt(BLOCK, source.text, at)?.[0].length ?? 0);
  const isData = source.kind ?? (!source.runsItsOwnText && source.isInHeredoc(at));
  return secretAt(source, start).filter((span) => isData || looksRandom(sampleOf(source, span)));
}

function secretsOf(source: Source, named: NamedValue): Span[] {
  const { name, join, valueAt } = named;
  if (join !== 'spaced' || name.startsWith('-')) {
    const cookies = /cookies?$/i.test(name) ? cookieValues(source, valueAt) : [];
    if (cookies.length > 0) return cookies.filter((span) => !hidesNothing(source, span));
    const isHeader =
      /authorization$/i.test(name) && (join !== 'equals' || /["']/.test(source.text.charAt(valueAt)));
    const scheme = isHeader && matchAt(SCHEME, source.text, valueAt)?.[0];
    if (scheme) return secretAt(source, valueAt + scheme.length);
  }
  if (named.separator === ': ' && named.secrecy !== 'possible' && matchAt(BLOCK, source.text, valueAt))
    return blockValue(source, valueAt);
  const span = readValue(source, named);
  return isSecret(source, span, named) ? [span] : [];
}

export function* findNamedValues(source: Source): Generator<Span> {
  const { text } = source;
  // A large text repeats its names, and classing one is slow.
  const classed = new Map<string, Secrecy | undefined>();
  for (let at = 0, left = MOST_PLACES, stem; left > 0 && (stem = matchAt(REST_OF_NAME, text, at));) {
    at = stem.index + stem[0].length;
    const joined = matchAt(JOIN, text, at);
    if (!joined) continue;
    const nameAt = startOfName(text, stem.index);
    const name = text.slice(nameAt, at);
    if (!classed.has(name)) classed.set(name, secrecyOf(name));
    const secrecy = classed.get(name);
    const [separator] = joined;
    const join = JOIN_NAMES[joined.indexOf(separator, 1) - 1];
    // In //host/token:x@y or $TOKEN x, the word is not a name that is given a value.
    if (!secrecy || !join || (text[nameAt - 1] === '$' && join === 'spaced')) continue;
    if (separator === ':' && source.before(nameAt, 3) === '://') continue;
    left--;
    const named = { name, secrecy, join, separator, nameAt, valueAt: at + separator.length };
    for (const span of secretsOf(source, named)) {
      yield span;
      at = span[1];
    }
  }
}
