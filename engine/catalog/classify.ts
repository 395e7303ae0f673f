import { stricterVerb, type Verb } from '../call.ts';
import {
  CONJUNCTIONS,
  DESTROYING,
  DRAFTING,
  PLAIN_READING,
  QUALIFIERS,
  READING,
  SECRETS,
  SHIPPING,
  STAKES,
  TRAILING_ACTIONS,
} from './vocabulary.ts';

/** What a tool's author declares about it: Arcade's `metadata.behavior`. */
export interface Behavior {
  read_only?: boolean | null;
  destructive?: boolean | null;
  operations?: readonly string[] | null;
}

export interface Classification {
  verb: Verb;
  reason: string;
}

const DOES: Record<Verb, string> = { look: 'reads', draft: 'writes', ship: 'is public or final' };

/** `GetHTTPLogs`, `get_http_logs` and `get-http-logs` are all get, http, logs. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})|([a-z])(?=\d)/g, '$& ')
    .toLowerCase()
    .split(/[\s_./:-]+/)
    .filter(Boolean);
}

export function singular(word: string): string {
  return word.replace(/(?<=ch|sh|ss)es$|(?<![sun])s$|(?<=[aeio]n)s$/, '');
}

function verbOfWord(word: string): Verb | undefined {
  if (SHIPPING.has(word) || DESTROYING.has(word)) return 'ship';
  if (DRAFTING.has(word)) return 'draft';
  return READING.has(word) || PLAIN_READING.has(word) ? 'look' : undefined;
}

function split(tool: string): { toolkit: string; words: string[] } {
  const name = tool.replace(/@v?\d[\w.+-]*$/, '');
  const dot = name.indexOf('.');
  return { toolkit: name.slice(0, Math.max(0, dot)), words: wordsOf(name.slice(dot + 1)) };
}

/** Where the action stands, or -1. An unknown word may itself be the action, so few are passed over. */
function findAction(words: string[], toolkit: string): number {
  const ownName = wordsOf(toolkit);
  let index = 0;
  for (const word of words) {
    if (verbOfWord(word)) return index;
    if (!QUALIFIERS.has(word) && !ownName.includes(word)) break;
    index++;
  }
  // A participle is no command: `SharedMailboxListEmails` opens with the thing that it acts on.
  if (/^[a-z]{3,}[^e]ed$/.test(words[index] ?? '') && verbOfWord(words[index + 2] ?? '')) return index + 2;
  const first = words.findIndex((word) => verbOfWord(word) !== undefined);
  const isSecondAction = words.slice(0, first).some((word) => CONJUNCTIONS.has(word));
  return PLAIN_READING.has(words[first] ?? '') && !isSecondAction ? first : -1;
}

/** Every action that a name holds, its first included: `ReadOrDeletePerson` holds two. */
function actionsOf([first = '', ...rest]: string[]): string[] {
  const further = rest.filter((word, index) => {
    // Right after the first action, what is joined to it is an action even if we do not know it.
    if (CONJUNCTIONS.has(rest[index - 1] ?? '')) return index === 1 || verbOfWord(word) !== undefined;
    const isAtAnEnd = index === 0 || index === rest.length - 1;
    return !PLAIN_READING.has(first) && isAtAnEnd && TRAILING_ACTIONS.has(word);
  });
  const isPhrasal = first === 'check' && ['in', 'out', 'off'].includes(rest[0] ?? '');
  return [isPhrasal ? `check ${rest[0]}` : first, ...further];
}

function stakeOf(nouns: string[]): Classification | undefined {
  for (const [stake, members] of STAKES) {
    const word = nouns.find((noun) => members.has(noun));
    if (word) return { verb: 'ship', reason: `It writes, and "${word}" ${stake}.` };
  }
  return nouns.includes('message') && !nouns.includes('draft')
    ? { verb: 'ship', reason: 'It writes a message that is not a draft.' }
    : undefined;
}

/** Undefined when the name does not say what the tool does. */
export function byName(tool: string): Classification | undefined {
  const { toolkit, words } = split(tool);
  if (words.some((word) => /[^a-z\d]/.test(word)))
    return { verb: 'ship', reason: 'Its name holds characters that are not plain letters or digits.' };
  const destroying = words.find((word) => DESTROYING.has(word));
  if (destroying) return { verb: 'ship', reason: `"${destroying}" destroys something.` };
  const nouns = words.map(singular);
  const secret = SECRETS.exec(nouns.join(' '))?.[0];
  if (secret) return { verb: 'ship', reason: `"${secret}" may expose or change a secret.` };

  const start = findAction(words, toolkit);
  if (start < 0) return undefined;
  const actions = actionsOf(words.slice(start));
  const verb = actions.map((action) => verbOfWord(action) ?? 'ship').reduce(stricterVerb);
  const action = actions.find((word) => verbOfWord(word) === verb);
  if (!action) return { verb, reason: 'Its name holds an action that cannot be placed.' };
  const stake = verb === 'draft' ? stakeOf(nouns) : undefined;
  return stake ?? { verb, reason: `Its action, "${action}", ${DOES[verb]}.` };
}

function byMetadata({ read_only, destructive, operations }: Behavior): Classification | undefined {
  const declared = (operations ?? []).map((operation) => operation.toLowerCase());
  if (destructive || declared.includes('delete'))
    return { verb: 'ship', reason: 'Its author marks it as destructive.' };
  if (declared.some((operation) => !['read', 'create', 'update'].includes(operation)))
    return { verb: 'ship', reason: 'Its author says that its effect depends on its input.' };
  if (read_only === false || declared.some((operation) => operation !== 'read'))
    return { verb: 'draft', reason: 'Its author marks it as writing.' };
  if (read_only || declared.length > 0) return { verb: 'look', reason: 'Its author marks it as read-only.' };
  return undefined;
}

/**
 * The stricter of what the name and the metadata say. Metadata can place an unknown name only as a look:
 * sending an email and saving a draft are both `create`.
 */
export function classify(tool: string, behavior?: Behavior | null): Classification {
  const named = byName(tool);
  const declared = behavior ? byMetadata(behavior) : undefined;
  if (named) return declared && stricterVerb(named.verb, declared.verb) !== named.verb ? declared : named;
  if (declared && declared.verb !== 'draft') return declared;
  return { verb: 'ship', reason: 'Its name does not say what it does, and what cannot be placed ships.' };
}

/** A name's first action, and the singular words that follow it. */
export function readName(tool: string): { action: string; nouns: string[] } {
  const { toolkit, words } = split(tool);
  const [action = '', ...rest] = words.slice(Math.max(0, findAction(words, toolkit)));
  return { action, nouns: rest.map(singular) };
}
