// Policy data as YAML that a person can read, edit and diff: one rule or grant a line.
import { isDeepStrictEqual as same } from 'node:util';
import { Document, isMap, isNode, isScalar, isSeq, Pair, parseDocument, visit, type Node } from 'yaml';
import { canonicalJson, isObject, type Json, type JsonObject } from '../json.ts';

const HEADER = [
  ' Generated from a company spec. Edit it freely: when the dial moves your edits are carried over,',
  ' and any that cannot be are listed first.',
].join('\n');
const LAYOUT = { lineWidth: 0 };
const ON_ONE_LINE = /^(company|toolkits\.[^.]+|rules\.item|roles\.[^.]+\.(limits|grants\.item))$/;
const SECTIONS = new Set(['toolkits', 'connect', 'profile_roles', 'roles', 'rules']);

const within = (place: string, key: string): string => (place ? `${place}.${key}` : key);

function parse(text: string): Document {
  return parseDocument(text.replace(/^\ufeff/, ''), { merge: true });
}

export const objectAt = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** For text that has already loaded as a policy. */
export function parsePolicyData(text: string): JsonObject {
  return objectAt(parse(text).toJS() as Json);
}

function layOut(node: unknown, place: string): void {
  if (!isMap(node) && !isSeq(node)) return;
  if (ON_ONE_LINE.test(place)) node.flow = true;
  else if (isSeq(node)) for (const item of node.items) layOut(item, within(place, 'item'));
  else {
    for (const { key, value } of node.items) {
      if (isScalar(key) && !place && SECTIONS.has(String(key))) key.spaceBefore = true;
      layOut(value, within(place, String(key)));
    }
  }
}

function createNode(document: Document, value: Json, place: string): Node {
  const node = document.createNode(value, { aliasDuplicateObjects: false });
  layOut(node, place);
  return node;
}

export function renderPolicy(data: JsonObject): string {
  const document = new Document();
  document.contents = createNode(document, data, '');
  document.commentBefore = HEADER;
  return document.toString(LAYOUT);
}

/** A node that holds `value`, made of as much of `node` as still applies. */
function patch(document: Document, node: unknown, value: Json, place: string): Node {
  if (isMap(node) && isObject(value)) {
    const wanted = new Map(Object.entries(value));
    node.items = node.items.filter(({ key }) => wanted.has(String(key)));
    let position = 0;
    for (const [name, member] of wanted) {
      const index = node.items.findIndex(({ key }) => String(key) === name);
      const pair = node.items[index] ?? new Pair<unknown, unknown>(document.createNode(name));
      if (index === -1) node.items.splice(position++, 0, pair);
      else position = index + 1;
      pair.value = patch(document, pair.value, member, within(place, name));
    }
    return node;
  }
  if (isSeq(node) && Array.isArray(value)) {
    const reusable = new Map(node.items.filter(isNode).map((item) => [canonicalJson(item.toJSON()), item]));
    if (node.items.length === 0) node.flow = false;
    node.items = value.map((item) => {
      const existing = reusable.get(canonicalJson(item));
      reusable.delete(canonicalJson(item));
      return existing ?? createNode(document, item, within(place, 'item'));
    });
    return node;
  }
  if (isScalar(node) && node.value === value) return node;
  return Object.assign(createNode(document, value, place), isNode(node) && { comment: node.comment });
}

/** `text` changed to hold `data`, keeping its comments and layout wherever the data is unchanged. */
export function rewrite(text: string, data: JsonObject): string {
  const document = parse(text);
  document.contents = patch(document, document.contents, data, '');
  try {
    const rewritten = document.toString(LAYOUT);
    if (same(parsePolicyData(rewritten), data)) return rewritten;
  } catch {
    // The change removed an anchor that an alias refers to, so the data is written out afresh.
  }
  return renderPolicy(data);
}

export function commentsIn(text: string): string[] {
  const document = parse(text);
  const comments: (string | null | undefined)[] = [document.commentBefore, document.comment];
  visit(document, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
  return comments.flatMap((comment) => comment?.split('\n').map((line) => line.trim()) ?? []).filter(Boolean);
}
