// A three-way merge: what the founder changed in one generated policy is carried into the next.
import { isDeepStrictEqual as same } from 'node:util';
import { VERBS } from '../call.ts';
import { canonicalJson, isObject, type Json, type JsonObject } from '../json.ts';
import { commentsIn, objectAt, parsePolicyData, rewrite } from '../policy/policy-text.ts';
import { clip } from '../text/visible.ts';

export interface HandEdit {
  /** For example `roles.support.limits.per_day`. */
  place: string;
  /** For example `set to 80`. */
  change: string;
  /** An `idle` edit stays in the file, but has no effect while the role may use every tool. */
  fate: 'kept' | 'idle' | 'lost';
  /** It is not a hand edit, but a part of the earlier policy, which the company replaces. */
  inherited?: boolean;
}

interface Merging {
  edits: HandEdit[];
  /** `next` differs from `base` because the founder changed the spec. That is newer than any edit, so it wins. */
  specWins: boolean;
}

type Value = Json | undefined;

interface Versions<T> {
  /** What was generated last time. */
  base: T;
  /** That, as the founder left it. */
  edited: T;
  /** What is generated now. */
  next: T;
}

/** These keys say which setting is in force, so an edit of them is lost when the dial changes them. */
const OWNED_BY_THE_DIAL = /^(company|catalog)(\.|$)/;
/** No spec says anything about these, so a change of the spec never overrides an edit of them. */
const NOT_IN_A_SPEC = /^safeguards(\.|$)/;
const WHOLE_ROLE = /^roles\.[^.]+$/;
const KEYED_LIST = /^rules$|^roles\.[^.]+\.grants$/;

function describeChange({ base, edited }: Versions<Value>): string {
  if (edited === undefined) return 'removed';
  return `${base === undefined ? 'added as' : 'changed to'} ${clip(JSON.stringify(edited), 200)}`;
}

/** Whether a change of the spec in the same place overrides the edit. If so, the edit is recorded as lost. */
function isOverriddenBySpec(place: string, versions: Versions<Value>, { edits, specWins }: Merging): boolean {
  const { base, next } = versions;
  if (
    !specWins ||
    next === undefined ||
    same(base, next) ||
    WHOLE_ROLE.test(place) ||
    NOT_IN_A_SPEC.test(place)
  )
    return false;
  const change = `${describeChange(versions)}, but the spec now says ${clip(JSON.stringify(next), 200)}`;
  edits.push({ place, change, fate: 'lost' });
  return true;
}

function labelOf(item: Json): string {
  const label = isObject(item) ? (item.name ?? item.tool ?? String(item.toolkit).toLowerCase()) : item;
  return String(label);
}

/** Keys a rule by its name, or by its tool and input, and a permission by its toolkit. A repeat gets a key of its own. */
function keyed(items: Json[]): Map<string, Json> {
  const byKey = new Map<string, Json>();
  for (const item of items) {
    let key = labelOf(item) + (isObject(item) && !item.name ? canonicalJson(item.input) : '');
    while (byKey.has(key)) key += '+';
    byKey.set(key, item);
  }
  return byKey;
}

function isReordered(base: Map<string, Json>, edited: Map<string, Json>): boolean {
  const shared = (from: typeof base, other: typeof base): string[] =>
    [...from.keys()].filter((key) => other.has(key));
  return !same(shared(base, edited), shared(edited, base));
}

/** The founder's order, with each newly generated item before the generated one that follows it. */
function interleave(edited: Map<string, Json>, next: Map<string, Json>): string[] {
  const money: string[] = [];
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const [key, item] of next) {
    if (edited.has(key)) {
      before.set(key, waiting);
      waiting = [];
    } else {
      // The first match wins, so a new limit goes where no rule can shadow it.
      (isObject(item) && item.amount ? money : waiting).push(key);
    }
  }
  return [...money, ...[...edited.keys()].flatMap((key) => [...(before.get(key) ?? []), key]), ...waiting];
}

function allowsEveryVerb(item: Value): boolean {
  return isObject(item) && !item.owns && Array.isArray(item.verbs) && item.verbs.length === VERBS.length;
}

function mergeList(place: string, lists: Versions<Json[]>, merging: Merging): Json[] {
  const { edits } = merging;
  const [base, edited, next] = [keyed(lists.base), keyed(lists.edited), keyed(lists.next)];
  const isEveryTool = (item: Value): boolean => isObject(item) && item.toolkit === '*';
  const grantsEveryTool = lists.next.some(isEveryTool);
  if (isReordered(base, edited)) edits.push({ place, change: 'reordered', fate: 'kept' });

  const merged: Json[] = [];
  for (const key of new Set([...interleave(edited, next), ...base.keys()])) {
    const item = { base: base.get(key), edited: edited.get(key), next: next.get(key) };
    let result = item.next;
    const itemPlace = `${place}[${labelOf(item.edited ?? item.base ?? null)}]`;
    const isEdited = !same(item.base, item.edited) && !same(item.edited, item.next ?? null);
    if (isEdited && !isOverriddenBySpec(itemPlace, item, merging)) {
      const isDropped = item.base !== undefined && item.next === undefined;
      // Once an item is not generated, its removal means nothing. An edited "*" must go, or it would open every app.
      const isLost = isDropped && (item.edited === undefined || isEveryTool(item.edited));
      const isIdle =
        grantsEveryTool && !isEveryTool(item.edited ?? item.base) && !allowsEveryVerb(item.edited);
      if (!isLost) result = item.edited;
      const ifKept = isIdle ? 'idle' : 'kept';
      edits.push({ place: itemPlace, change: describeChange(item), fate: isLost ? 'lost' : ifKept });
    }
    if (result !== undefined) merged.push(result);
  }
  return merged;
}

function mergeObject(place: string, objects: Versions<JsonObject>, merging: Merging): JsonObject {
  const { base, edited, next } = objects;
  const keys = new Set([next, edited, base].flatMap((object) => Object.keys(object)));
  const members = [...keys].flatMap((key): [string, Json][] => {
    const own = (object: JsonObject): Value => (Object.hasOwn(object, key) ? object[key] : undefined);
    const versions = { base: own(base), edited: own(edited), next: own(next) };
    const value = merge(place ? `${place}.${key}` : key, versions, merging);
    return value === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(members);
}

function merge(place: string, versions: Versions<Value>, merging: Merging): Value {
  const { base, edited, next } = versions;
  const { edits } = merging;
  if (same(base, edited) || same(edited, next)) return next;
  const isRoleDropped = WHOLE_ROLE.test(place) && base !== undefined && next === undefined;
  if (isRoleDropped || (OWNED_BY_THE_DIAL.test(place) && !same(base, next))) {
    edits.push({ place, change: describeChange(versions), fate: 'lost' });
    return next;
  }
  const list = (value: Value): Json[] => (Array.isArray(value) ? value : []);
  if (KEYED_LIST.test(place))
    return mergeList(place, { base: list(base), edited: list(edited), next: list(next) }, merging);
  if (isObject(edited) && (isObject(base) || isObject(next))) {
    const merged = mergeObject(place, { base: objectAt(base), edited, next: objectAt(next) }, merging);
    return Object.keys(merged).length > 0 ? merged : next && merged;
  }
  if (isOverriddenBySpec(place, versions, merging)) return next;
  edits.push({ place, change: describeChange(versions), fate: 'kept' });
  return edited;
}

/** The next policy with the founder's edits in it, and what became of each. */
export function carryHandEdits(
  texts: Versions<string>,
  { specWins = false } = {},
): { text: string; edits: HandEdit[] } {
  if (texts.base === texts.edited) return { text: texts.next, edits: [] };
  const [base = {}, edited = {}, next = {}] = [texts.base, texts.edited, texts.next].map(parsePolicyData);
  const edits: HandEdit[] = [];
  const text = rewrite(texts.edited, mergeObject('', { base, edited, next }, { edits, specWins }));
  const accountedFor = new Set([...commentsIn(text), ...commentsIn(texts.base)]);
  for (const comment of commentsIn(texts.edited)) {
    if (!accountedFor.has(comment))
      edits.push({ place: 'comment', change: `# ${clip(comment, 200)}`, fate: 'lost' });
  }
  // If the generated policy has not changed, the founder's text is kept exactly, with its layout.
  return { text: same(base, next) ? texts.edited : text, edits };
}
