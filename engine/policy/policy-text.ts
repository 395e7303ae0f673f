// Policy data as YAML that a person can read, edit and diff: one rule or grant a line.
import { isDeepStrictEqual as same } from 'node:util';
import { Document, isMap, isNode, isScalar, isSeq, Pair, parseDocument, visit } from 'yaml';
import type { Node, ToStringOptions, YAMLMap, YAMLSeq } from 'yaml';
import { canonicalJson, isObject, parseObject, type Json, type JsonObject } from '../json.ts';
import { keepLayout } from '../text/keep-layout.ts';

const HEADER = [
  ' Generated from a company spec. Edit it freely: when the dial moves your edits are carried over,',
  ' and any that cannot be are listed first.',
].join('\n');
const BYTE_ORDER_MARK = /^\ufeff/;
const LAYOUT = { lineWidth: 0 };
const ON_ONE_LINE =
  /^(company|toolkits\.[^.]+|(effect_)?rules\.item|roles\.[^.]+\.(limits|(grants|effect_rules)\.item))$/;
const SECTIONS = new Set([
  'safeguards',
  'effect_rules',
  'toolkits',
  'connect',
  'profile_roles',
  'roles',
  'rules',
]);

const within = (place: string, key: string): string => (place ? `${place}.${key}` : key);

function parse(text: string): Document {
  return parseDocument(text.replace(BYTE_ORDER_MARK, ''), { merge: true });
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

function layOutAfresh(data: JsonObject): Document {
  const document = new Document();
  document.contents = createNode(document, data, '');
  return document;
}

/** The text of a company's generated policy. */
export function renderPolicy(data: JsonObject): string {
  return Object.assign(layOutAfresh(data), { commentBefore: HEADER }).toString(LAYOUT);
}

/** Undefined for an alias whose anchor a change has removed. */
function valueOf(document: Document, node: unknown): Json | undefined {
  try {
    return isNode(node) ? (node.toJS(document) as Json) : undefined;
  } catch {
    return undefined;
  }
}

const isMergeKey = ({ key }: Pair): boolean => isScalar(key) && typeof key.value === 'symbol';

function patchMap(document: Document, node: YAMLMap, value: JsonObject, place: string): void {
  const held = objectAt(valueOf(document, node));
  const ownKeys = node.items.map(({ key }) => String(key));
  const merged = Object.keys(held).filter((key) => !ownKeys.includes(key));
  // `<<` can stay while all that it brings in is still wanted.
  const keepsMerge = merged.length > 0 && merged.every((key) => Object.hasOwn(value, key));
  if (node.items.length === 0) node.flow = false;
  node.items = node.items.filter((pair) =>
    isMergeKey(pair) ? keepsMerge : Object.hasOwn(value, String(pair.key)),
  );
  let position = 0;
  for (const [name, member] of Object.entries(value)) {
    if (keepsMerge && merged.includes(name) && same(held[name], member)) continue;
    const index = node.items.findIndex(({ key }) => String(key) === name);
    const isSection = !place && !node.flow && SECTIONS.has(name) && position > 0;
    const pair =
      node.items[index] ?? new Pair(Object.assign(document.createNode(name), { spaceBefore: isSection }));
    if (index === -1) node.items.splice(position++, 0, pair);
    else position = index + 1;
    pair.value = patch(document, pair.value, member, within(place, name));
  }
}

function patchList(document: Document, node: YAMLSeq, value: Json[], place: string): void {
  const before = node.items.filter(isNode);
  const reusable = Map.groupBy(before, (item) => canonicalJson(valueOf(document, item)));
  const reused = value.map((item) => reusable.get(canonicalJson(item))?.shift());
  if (node.items.length === 0) node.flow = false;
  node.items = value.map((item, index) => {
    const old = before[index];
    const isReplaced = before.length === value.length && !reused.includes(old);
    return reused[index] ?? patch(document, isReplaced ? old : undefined, item, within(place, 'item'));
  });
}

/** A node that holds `value`, made of as much of `node` as still applies. */
function patch(document: Document, node: unknown, value: Json, place: string): Node {
  if (isNode(node) && same(valueOf(document, node), value)) return node;
  if (isMap(node) && isObject(value)) patchMap(document, node, value, place);
  else if (isSeq(node) && Array.isArray(value)) patchList(document, node, value, place);
  else {
    const comments = isNode(node) && { comment: node.comment, commentBefore: node.commentBefore };
    return Object.assign(createNode(document, value, place), comments);
  }
  return node;
}

/** The parser gives a list the comment above its first item, which must stay with that item when another goes first. */
function moveCommentsToItems(document: Document, text: string): void {
  visit(document, {
    Pair(_, { key, value }) {
      const first = isSeq(value) && !value.flow ? value.items[0] : undefined;
      if (!isNode(first) || !isNode(key) || !isSeq(value) || !value.commentBefore) return;
      const keyEnd = key.range?.[1] ?? 0;
      const onKeyLine = Number(text.slice(keyEnd, text.indexOf('\n', keyEnd)).includes('#'));
      const lines = value.commentBefore.split('\n');
      value.commentBefore = lines.slice(0, onKeyLine).join('\n');
      first.commentBefore = lines.slice(onKeyLine).join('\n');
    },
  });
}

/** The indentation that the text uses, so that new lines line up with it. */
function layoutOf(text: string): ToStringOptions {
  const indent = /^[^\s#-].*\n(?: *(?:#.*)?\n)*( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2;
  return { ...LAYOUT, indent, indentSeq: !/^- /m.test(text) };
}

function holds(text: string, data: JsonObject): boolean {
  const document = parse(text);
  return document.errors.length === 0 && same(valueOf(document, document.contents), data);
}

function rewriteYaml(written: string, data: JsonObject): string {
  const document = parse(written);
  const layout = layoutOf(written);
  moveCommentsToItems(document, written);
  try {
    const printed = document.toString(layout);
    document.contents = patch(document, document.contents, data, '');
    const changed = document.toString(layout);
    const kept = [keepLayout({ written, printed, changed }), changed].find((each) => holds(each, data));
    if (kept !== undefined) return kept;
  } catch {
    // The change removed an anchor that an alias refers to, so the data is written out afresh.
  }
  return layOutAfresh(data).toString(LAYOUT);
}

/** `text` changed to hold `data`, keeping its comments and layout wherever the data is unchanged. JSON stays JSON. */
export function rewrite(text: string, data: JsonObject): string {
  const written = text.replace(BYTE_ORDER_MARK, '').replace(/\r\n|(?<=[^\n])$/g, '\n');
  if (parseObject(written)) return `${JSON.stringify(data, null, /^[ \t]+/m.exec(written)?.[0] ?? 2)}\n`;
  // The parser gives the opening comments to the first key, but they must stay on top when that key does not.
  const [opening = ''] = /^(?:#.*\n|\n)*/.exec(written) ?? [];
  return opening + rewriteYaml(written.slice(opening.length), data);
}

export function commentsIn(text: string): string[] {
  const document = parse(text);
  const comments: (string | null | undefined)[] = [document.commentBefore, document.comment];
  visit(document, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
  return comments.flatMap((comment) => comment?.split('\n').map((line) => line.trim()) ?? []).filter(Boolean);
}
