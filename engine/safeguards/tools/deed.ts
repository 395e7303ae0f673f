// What the words of a name say is done, and to what.
import { singular } from '../../catalog/classify.ts';
import {
  CONJUNCTIONS,
  PLAIN_READING,
  QUALIFIERS,
  READING,
  SECRETS,
  words,
} from '../../catalog/vocabulary.ts';
import type { Safeguard } from '../kinds.ts';
import {
  ALSO_NOUNS,
  ATTACHMENTS,
  SHARED_THINGS,
  DESTRUCTIVE,
  isActing,
  PREPOSITIONS,
  QUIET,
  READ_ENDINGS,
  VAGUE,
} from './vocabulary.ts';

export interface Deed {
  action: string;
  /** The words for what it is done to. */
  object: string[];
  /** Absent for a read or a draft. */
  kind?: Safeguard;
}

/** These read what they name, where others only list it or look for it. */
const REVEALING = PLAIN_READING.union(words('read show view export download reveal decrypt access'));
/** A token of these is money, a unit of text or a place in a list. */
const OTHER_TOKENS = words('design page sync price balance holder transfer pair market swap nft chain');
/** A draft of one of these is there for others to see. */
const SHARED_DRAFTS = words('pull pr merge release');
/** `pull_request` and `workflow_run` are things. */
const THINGS_UNLESS_FIRST = words('request run call email mail record report');
const ENDS_DRAFT = words('send publish post submit schedule finalize complete');

const isAction = (word: string): boolean => isActing(word) || QUIET.has(word) || REVEALING.has(word);

const isPlainAction = (word: string): boolean => isAction(word) && !ALSO_NOUNS.has(word);

/** The words before the first preposition, which name the thing itself. */
export function headOf(phrase: string[]): string[] {
  const end = phrase.findIndex((word) => PREPOSITIONS.has(word));
  return end < 0 ? phrase : phrase.slice(0, end);
}

/** Where the action stands, or -1. */
function actionAt(whole: string[]): number {
  const [first = '', second = ''] = whole;
  // In `list_create`, the first word was not the action. In `list_deploy_keys` it was.
  const isThingFirst = whole.length === 2 && READING.has(first) && isActing(second) && isPlainAction(second);
  if (isThingFirst) return 1;
  // What follows a preposition, as in `archive_cards_in_list`, is not the action where the first word can be.
  const name = isAction(first) ? headOf(whole) : whole;
  if (isPlainAction(first) || (isAction(first) && name.length === 1)) return 0;
  const last = name.length - 1;
  // After a word that may be the action, `status` and `count` are what it is done to.
  const isObject = (word: string, index: number): boolean =>
    isAction(first) &&
    READ_ENDINGS.has(word) &&
    (index < last || `${first} ${word}` === 'post status' || word === 'count');
  const plain = name.findIndex((word, index) => isPlainAction(word) && !isObject(word, index));
  if (plain >= 0) return plain;
  const ending = name[last] ?? '';
  if (READ_ENDINGS.has(ending) && !isObject(ending, last)) return -1;
  return name.findIndex((word, index) => isAction(word) && (index === 0 || !THINGS_UNLESS_FIRST.has(word)));
}

function revealsSecret(action: string, nouns: string[]): boolean {
  if (!REVEALING.has(action) || nouns.some((noun) => OTHER_TOKENS.has(noun))) return false;

  const phrase = headOf(nouns)
    .join(' ')
    .replace(/ (?:value|version)$/, '');
  // The secret must be what is read: `get_secret_scanning_alert` reads an alert.
  const secret = SECRETS.exec(phrase)?.[0];
  return secret !== undefined && phrase.endsWith(secret) && action !== 'describe';
}

function kindOf(action: string, object: string[]): Safeguard | undefined {
  const nouns = object.map(singular);
  if (['open', 'resolve'].includes(action) && nouns.slice(0, 2).some((noun) => SHARED_THINGS.has(noun)))
    return 'publishes';
  // `execute_select_query` says that what it runs only reads.
  if (VAGUE.has(action) && action !== 'write' && ['select', 'read', 'readonly'].includes(object[0] ?? ''))
    return undefined;
  if (!isActing(action)) return revealsSecret(action, nouns) ? 'reads_credentials' : undefined;
  const isDraft =
    headOf(object).map(singular).includes('draft') && !nouns.some((noun) => SHARED_DRAFTS.has(noun));
  if (DESTRUCTIVE.has(action))
    return action === 'remove' && nouns.some((noun) => ATTACHMENTS.has(noun)) ? 'publishes' : 'destroys';
  return isDraft && !ENDS_DRAFT.has(action) ? undefined : 'publishes';
}

/** `and delete`, or `and reply` straight after the first action. Further on, `and comments` is another thing to read. */
function isSecondAction(rest: string[], index: number): boolean {
  const next = rest[index + 1] ?? '';
  if (!CONJUNCTIONS.has(rest[index] ?? '') || !isActing(next)) return false;
  return index === 0 || !ALSO_NOUNS.has(next) || ENDS_DRAFT.has(next);
}

/** Undefined when the words name no action. */
export function deedOf(allWords: string[]): Deed | undefined {
  const start = allWords.findIndex((word) => !QUALIFIERS.has(word) && word !== 'permanently');
  const name = allWords.slice(Math.max(0, start));
  const at = actionAt(name);
  const action = name[at];
  if (!action) return undefined;
  const after = name.slice(at + 1);
  const object =
    after.length === 0 || PREPOSITIONS.has(after[0] ?? '') ? [...name.slice(0, at), ...after] : after;
  const deed = { action, object, kind: kindOf(action, object) };
  // Of two actions, as in `find_and_delete`, the graver one is told.
  const joint = after.findIndex((_, index) => isSecondAction(after, index));
  const second = joint < 0 ? undefined : deedOf(after.slice(joint + 1));
  if (!second?.kind || deed.kind === 'destroys') return deed;
  return { ...second, object: second.object.length > 0 ? second.object : after.slice(0, joint) };
}
