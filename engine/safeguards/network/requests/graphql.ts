// Whether a GraphQL request asks or changes. Both are sent by POST.
import { UNKNOWN } from '../../../effects/effects.ts';
import { UNKNOWN_PART } from '../../plain-effect.ts';

const JSON_QUERY = /"query"\s{0,20}:\s{0,20}"((?:[^"\\]|\\[^])*)/g;
const TOKEN = /"""[^]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|#.*|\w+|[{}()@:\0]/g;
const KEYWORDS = new Set(['query', 'subscription', 'fragment', 'mutation', '{']);

/** The documents in one piece of a body: a `query=` field, members of JSON, or all of it, unless it is another field. */
function documentsIn(piece: string): string[] {
  if (piece.startsWith('query=')) return [piece.slice('query='.length)];
  if (/^[\w.[\]-]{1,200}:?=/.test(piece)) return [];
  if (!/^\s*[[{][\s{]*"/.test(piece)) return [piece];
  const unescaped = (text: string): string =>
    text.replace(/\\([nrt"\\])/g, (_, letter: string) => ('nrt'.includes(letter) ? '\n' : letter));
  return [...piece.matchAll(JSON_QUERY)].map(([, text = '']) => unescaped(text));
}

/** The fields that the document's mutations call. Undefined if it is no document, or may hold more than can be seen. */
function mutatedFields(document: string): string[] | undefined {
  const tokens = (document.match(TOKEN) ?? []).filter((token) => !/^["#]/.test(token));
  const fields: string[] = [];
  let keyword: string | undefined;
  let [braces, brackets] = [0, 0];
  for (const [at, token] of tokens.entries()) {
    if (keyword === undefined && !KEYWORDS.has(token)) return undefined;
    keyword ??= token;
    if (token === '(' || token === ')') brackets += token === '(' ? 1 : -1;
    else if (brackets > 0 || token === ':' || token === '@') continue;
    else if (token === '{') braces++;
    else if (token === '}') keyword = --braces > 0 ? keyword : undefined;
    else if (keyword === 'mutation' && braces === 1 && tokens[at + 1] !== ':' && tokens[at - 1] !== '@')
      fields.push(token === UNKNOWN ? UNKNOWN_PART : token);
  }
  return tokens.length > 0 ? fields : undefined;
}

/** The mutations that a body calls, which are none for a query. Undefined where its document cannot be read. */
export function mutationsIn(body: string[]): string[] | undefined {
  const found = body.flatMap(documentsIn).map(mutatedFields);
  const fields = [...new Set(found.flatMap((names) => names ?? []))];
  // A variable may be named `query` too, so one readable document is enough, unless another is unknown.
  const isWhollyUnknown = body.flatMap(documentsIn).some((text) => text.trimStart().startsWith(UNKNOWN));
  if (fields.length > 0) return isWhollyUnknown ? [...fields, UNKNOWN_PART] : fields;
  return found[0] && !isWhollyUnknown ? [] : undefined;
}
