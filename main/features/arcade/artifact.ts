import { numberText, parseExactJson } from '../../../engine/exact-json.ts';
import { isObject, parseObject, type Json } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';

const URL_KEYS = [
  'htmlurl',
  'htmllink',
  'documenturl',
  'spreadsheeturl',
  'webviewlink',
  'weburl',
  'permalink',
  'url',
  'link',
];
const ID_KEYS = ['id', 'documentid', 'spreadsheetid', 'messageid', 'orderid', 'key', 'number', 'ts'];
const LEVELS = 4;
const ITEMS_SEARCHED = 20;
const WEB_ADDRESS = /^https?:\/\/\S{1,2000}$/;
const CONSENT_LINK = /[?&](client_id|redirect_uri|flow_id)=|\/oauth2?\//i;

/** Level by level, so that an issue's own link wins over its author's. */
function find(
  level: Json[],
  keys: string[],
  accepts: (text: string) => boolean,
  depth = 1,
): string | undefined {
  const members = level.filter(isObject).flatMap((object) => Object.entries(object));
  for (const wanted of keys) {
    for (const [key, value] of members) {
      const text = typeof value === 'string' ? value : numberText(value);
      if (text && key.replaceAll('_', '').toLowerCase() === wanted && accepts(text)) return redactText(text);
    }
  }
  if (depth === LEVELS) return undefined;
  const items = level.flatMap((value) => (Array.isArray(value) ? value.slice(0, ITEMS_SEARCHED) : []));
  return find([...members.map(([, value]) => value), ...items], keys, accepts, depth + 1);
}

/** The link to, and the id of, what a call made or changed. */
export function findArtifact(result: Json): { url?: string; artifactId?: string } {
  const value =
    typeof result !== 'string' ? result : parseObject(result) ? parseExactJson(result) : { url: result };
  return {
    url: find([value], URL_KEYS, (text) => WEB_ADDRESS.test(text) && !CONSENT_LINK.test(text)),
    artifactId: find([value], ID_KEYS, (text) => /^\S{1,200}$/.test(text)),
  };
}
