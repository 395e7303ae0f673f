import type { Json, JsonObject } from '../json.ts';
import { kindOfFile } from '../secrets/files.ts';
import { findSecretArguments, findSecrets } from '../secrets/find.ts';
import { secrecyOf } from '../secrets/names.ts';
import type { FileKind, Span } from '../secrets/source.ts';
import { isCoin, looksRandom } from '../secrets/values.ts';
import { clip, plural } from './visible.ts';

export const MASK = '[redacted]';

function mask(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let [masked, reached] = ['', -1];
  for (const [start, end] of spans.sort((first, second) => first[0] - second[0])) {
    if (start >= end) continue;
    if (start > reached) masked += text.slice(Math.max(0, reached), start) + MASK;
    reached = Math.max(reached, end);
  }
  return reached < 0 ? text : masked + text.slice(reached);
}

export function redactText(text: string): string {
  return mask(text, findSecrets(text));
}

/** A program and its arguments, masked as one command, so that an option's value is known by the option. */
export function redactArguments(words: string[]): string[] {
  const spans = findSecretArguments(words);
  return words.map((word, index) => mask(word, spans[index] ?? []));
}

function isSecretMember(name: string, value: Json): boolean {
  const secrecy = secrecyOf(name);
  if (!secrecy || value === null || typeof value === 'boolean') return false;
  if (typeof value === 'string' && /^token$/i.test(name) && isCoin(value)) return false;
  if (secrecy !== 'possible') return true;
  return [value].flat().some((item) => typeof item === 'string' && looksRandom(item));
}

/** What the other members of an object say about one of them. */
interface MemberContext {
  /** The kind of file whose text this is. */
  file?: FileKind;
  /** The program whose arguments these are. */
  program?: string;
}

const isText = (value: Json | undefined): value is string => typeof value === 'string';

function mapMembers(
  object: JsonObject,
  outer: MemberContext,
  convert: (value: Json, context: MemberContext, key: string) => Json,
): JsonObject {
  const path = object.path ?? object.file_path ?? object.filePath ?? object.file ?? object.filename;
  const program = object.command ?? object.program ?? object.cmd;
  const context = {
    file: isText(path) ? kindOfFile(path) : outer.file,
    program: isText(program) ? program : undefined,
  };
  // Headers and variables often come as { name, value }.
  const label = object.name ?? object.key ?? object.Name ?? object.Key;
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      const isSecret = isSecretMember(isText(label) && /^value$/i.test(key) ? label : key, value);
      // A file's name can be the key of its text.
      const own = key.includes('.env') ? { file: kindOfFile(key) } : context;
      return [redactText(key), isSecret ? MASK : convert(value, own, key)];
    }),
  );
}

function redactList(items: Json[], context: MemberContext, convert: (item: Json) => Json): Json[] {
  if (context.file || !items.some(isText)) return items.map(convert);
  const words = items.map((item) => (typeof item === 'object' ? '' : String(item)));
  const masked = redactArguments([context.program?.slice(0, 200) ?? '', ...words]).slice(1);
  return items.map((item, index) => {
    if (typeof item === 'object') return convert(item);
    return masked[index] === words[index] ? item : (masked[index] ?? MASK);
  });
}

function redactValue(value: Json, context: MemberContext): Json {
  if (typeof value === 'string') return mask(value, findSecrets(value, context.file));
  if (Array.isArray(value)) return redactList(value, context, (item) => redactValue(item, context));
  return typeof value === 'object' && value !== null ? mapMembers(value, context, redactValue) : value;
}

/** The whole input, with credentials masked by name, by position and by shape. */
export function redact(input: JsonObject): JsonObject {
  return mapMembers(input, {}, redactValue);
}

const FILE_TEXT = new Set(['content', 'file_content', 'old_string', 'new_string']);
/** An outline cuts each text to this length. */
export const OUTLINE_CHARACTERS = 80;
const OUTLINE = { items: 10, members: 40, depth: 3, scanned: 400, scannedForFile: 16_384 };

/** The part of a text that decides what its first characters are. A command may name the file that it writes last. */
const startOf = (text: string): string =>
  text.slice(0, text.includes('.env') ? OUTLINE.scannedForFile : OUTLINE.scanned);

function outlineValue(value: Json, context: MemberContext, depth: number): Json {
  // Masked before it is cut, so that the cut cannot leave half a secret unrecognised.
  if (typeof value === 'string') {
    const start = startOf(value);
    return clip(mask(start, findSecrets(start, context.file)), OUTLINE_CHARACTERS);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= OUTLINE.depth) return '…';
  if (!Array.isArray(value)) return outlineObject(value, context, depth);
  if (value.length > OUTLINE.items) return `[${value.length} items]`;
  const starts = value.map((item) => (isText(item) ? startOf(item) : item));
  return redactList(starts, context, (item) => outlineValue(item, context, depth + 1)).map((item) =>
    isText(item) ? clip(item, OUTLINE_CHARACTERS) : item,
  );
}

function outlineObject(object: JsonObject, outer: MemberContext, depth: number): JsonObject {
  const members = Object.keys(object).length;
  if (members > OUTLINE.members) return { '…': `[${members} members]` };
  return mapMembers(object, outer, (value, context, key) =>
    typeof value === 'string' && FILE_TEXT.has(key)
      ? `[${plural(value.length, 'character')}]`
      : outlineValue(value, context, depth + 1),
  );
}

/** A redacted outline of an input: enough to recognise the call, without its contents. */
export function outlineOf(input: JsonObject): JsonObject {
  return outlineObject(input, {}, 0);
}
