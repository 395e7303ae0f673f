// Changes one value in YAML text and leaves every other byte alone. Printing a parsed document again would
// reflow it, and can change what Hermes's YAML 1.1 reader makes of a value.
import { isDeepStrictEqual } from 'node:util';
import { isCollection, isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import type { Pair, YAMLMap, YAMLSeq } from 'yaml';
import { isObject, type Json } from '../../../engine/json.ts';

export type KeyPath = readonly string[];

// Hermes accepts a repeated key, and takes its last value.
const READING = { uniqueKeys: false, merge: true, prettyErrors: false } as const;
const WRITING = { compat: 'yaml-1.1', lineWidth: 0, flowCollectionPadding: false } as const;

/** `intAsBigInt` is for values that are written out again, since a chat's id has too many digits for a number. */
function parse(text: string, intAsBigInt = false): { root: unknown; data: Json } {
  const document = parseDocument(text, { ...READING, intAsBigInt });
  const [error] = document.errors;
  if (error) throw new Error(`line ${text.slice(0, error.pos[0]).split('\n').length}: ${error.message}`);
  return { root: document.contents, data: document.toJS() as Json };
}

let lastRead: { text: string; data: Json } | undefined;

/** The last result is cached, so do not change it. A series of edits reads each text twice, and a full config is slow. */
export function readYaml(text: string): Json {
  if (lastRead?.text !== text) lastRead = { text, data: parse(text).data };
  return lastRead.data;
}

export function valueAt(data: Json | undefined, path: KeyPath): Json | undefined {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), data);
}

function withValue(data: Json | undefined, [key, ...rest]: KeyPath, value?: Json): Json | undefined {
  if (key === undefined) return value;
  const { [key]: old, ...others } = isObject(data) ? data : {};
  const member = withValue(old, rest, value);
  return member === undefined ? others : { ...(isObject(data) ? data : {}), [key]: member };
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;
const nextLine = (text: string, offset: number): number => text.indexOf('\n', offset) + 1 || text.length;
const splice = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

const afterColon = (text: string, pair: Pair): number => text.indexOf(':', endOf(text, pair.key)) + 1;
const isBlank = (node: unknown): boolean => !isNode(node) || node.range?.[0] === node.range?.[1];
const endOfPair = (text: string, pair: Pair): number =>
  isBlank(pair.value) ? afterColon(text, pair) : endOf(text, pair.value);

/** Where a node's own text ends, before any comment that follows it. */
function endOf(text: string, node: unknown): number {
  const lastPair = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  if (lastPair) return endOfPair(text, lastPair);
  if (isSeq(node) && !node.flow) return endOf(text, node.items.at(-1));
  return text.slice(0, isNode(node) ? node.range?.[1] : 0).trimEnd().length;
}

function block(value: Json, indent: number): string {
  return stringify(value, WRITING).replace(/^(?=.)/gm, ' '.repeat(indent));
}

function inline(value: Json): string {
  const options = { ...WRITING, collectionStyle: 'flow', blockQuote: false } as const;
  const text = stringify(value, options).trimEnd();
  return text.includes('\n') ? JSON.stringify(value) : text;
}

/** Adds and removes lines, so that the comments on the other items stay. */
function editList(text: string, list: YAMLSeq, wanted: Json[]): string | undefined {
  const kept = list.items.filter((item) => isScalar(item) && wanted.includes(item.value as Json));
  const isPrefix = kept.every((item, index) => isScalar(item) && item.value === wanted[index]);
  if (!isPrefix || !list.items.every(isScalar) || wanted.length === 0) return undefined;
  const end = nextLine(text, endOf(text, list));
  const added = wanted.slice(kept.length);
  const indent = startOf(list) - lineStart(text, startOf(list));
  const longer = added.length ? splice(text, end, end, block(added, indent)) : text;
  return list.items
    .filter((item) => !kept.includes(item))
    .reduceRight(
      (rest, item) => splice(rest, lineStart(text, startOf(item)), nextLine(text, endOf(text, item))),
      longer,
    );
}

function replacePair(text: string, pair: Pair, indent: number, value: Json | undefined): string {
  const old = pair.value;
  const end = endOfPair(text, pair);
  if (value === undefined) return splice(text, lineStart(text, startOf(pair.key)), nextLine(text, end));
  const edited = isSeq(old) && !old.flow && Array.isArray(value) && editList(text, old, value);
  if (edited) return edited;

  const colon = afterColon(text, pair);
  const hasMembers = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  if (isCollection(old) && !old.flow) {
    const [from, to] = [nextLine(text, colon), nextLine(text, end)];
    if (hasMembers) return splice(text, from, to, block(value, indent + 2));
    return splice(splice(text, from, to), colon, colon, ` ${inline(value)}`);
  }
  if (!hasMembers || !isBlank(old)) return splice(text, colon, end, ` ${inline(value)}`);
  return splice(text, nextLine(text, colon), nextLine(text, colon), block(value, indent + 2));
}

function editMap(text: string, map: YAMLMap, [key = '', ...rest]: KeyPath, wanted: Json | undefined): string {
  const value = valueAt(wanted, [key]);
  const firstKey = startOf(map.items[0]?.key);
  const indent = firstKey - lineStart(text, firstKey);
  const pair = map.items.findLast((item) => isScalar(item.key) && String(item.key.value) === key);
  if (!pair) {
    const end = indent === 0 ? text.length : nextLine(text, endOf(text, map));
    return splice(text, end, end, block({ [key]: value ?? null }, indent));
  }
  const inner = pair.value;
  const staysMap = rest.length > 0 && isObject(value) && Object.keys(value).length > 0;
  if (staysMap && isMap(inner) && !inner.flow) return editMap(text, inner, rest, value);
  return replacePair(text, pair, indent, value);
}

/** The text with `value` at `path`; undefined removes the key. Throws rather than change anything else. */
export function setYamlValue(source: string, path: KeyPath, value: Json | undefined): string {
  const before = readYaml(source);
  if (isDeepStrictEqual(valueAt(before, path), value)) return source;
  const text = source.replaceAll('\r\n', '\n').replace(/(?<=[^\n])$/, '\n');
  const { root, data } = parse(text, true);
  if (data !== null && !isObject(data)) throw new Error('it does not hold keys and values');

  const wanted = withValue(data, path, value) ?? {};
  let edited: string;
  if (!isMap(root)) edited = text + block(wanted, 0);
  else if (root.flow) edited = splice(text, startOf(root), endOf(text, root), inline(wanted));
  else edited = editMap(text, root, path, wanted);

  if (source.includes('\r\n')) edited = edited.replaceAll('\n', '\r\n');

  if (!isDeepStrictEqual(readYaml(edited) ?? {}, withValue(before, path, value))) {
    throw new Error(`${path.join('.')} cannot be changed without changing something else`);
  }
  return edited;
}
