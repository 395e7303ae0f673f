// Reads a tool's input as mail or a message, by the words of its keys.
import { wordsOf } from '../catalog/classify.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { clip, plural } from './visible.ts';

const ADDRESSES = ['', 'recipients', 'address', 'addresses', 'email', 'emails', 'number'];
const ROOM_NAMES = ['', 'id', 'name', 'id or name'];
const TEXTS = ['', 'text', 'body', 'content'];

const compounds = (starts: string[], ends: string[]): string[] =>
  starts.flatMap((start) => ends.map((end) => `${start} ${end}`.trim()));

/** The keys of each part of a message, as words. The parts are in the order in which they are read. */
const KEYS = {
  From: compounds(['from', 'sender'], ADDRESSES),
  To: [
    ...compounds(['to', 'recipient', 'recipients', 'attendee', 'attendees'], ADDRESSES),
    ...['emails', 'usernames', 'user names', 'user ids', 'target'],
  ],
  Cc: compounds(['cc'], ADDRESSES),
  Bcc: compounds(['bcc'], ADDRESSES),
  'Reply to': ['reply to'],
  Channel: compounds(['channel', 'chat', 'conversation', 'room', 'subreddit'], ROOM_NAMES),
  Subject: ['subject'],
  Title: ['title'],
  Attachments: ['attachment', 'attachments'],
  Body: [
    ...compounds(['body', 'message', 'comment', 'reply', 'tweet', 'html'], TEXTS),
    ...['text', 'content', 'tweets'],
  ],
};

type MessagePart = keyof typeof KEYS;

const PARTS = Object.keys(KEYS) as MessagePart[];
const PART_OF_KEY = new Map(PARTS.flatMap((part) => KEYS[part].map((key) => [key, part] as const)));
const LONGEST_KEY = 40;
const AUDIENCE: MessagePart[] = ['To', 'Channel', 'Cc', 'Bcc'];
const LONGEST_NAME = 60;

/** A tool with one of these in its name carries a message, even if its input names nobody. */
const MESSAGE_WORDS = new Set('mail email message comment reply post tweet thread issue review'.split(' '));

export interface MessageField {
  part: MessagePart;
  key: string;
  /** One for each item of a list. */
  values: Json[];
}

function fieldsOf(input: JsonObject): MessageField[] {
  const fields = Object.entries(input).flatMap(([key, value]) => {
    const part = key.length <= LONGEST_KEY ? PART_OF_KEY.get(wordsOf(key).join(' ')) : undefined;
    const values = Array.isArray(value) ? value : [value];
    const isEmpty = values.length === 0 || value === null || value === '';
    const isReadable = part !== 'Body' || values.every((text) => typeof text === 'string');
    return part && !isEmpty && isReadable ? [{ part, key, values }] : [];
  });
  return fields.sort((first, second) => PARTS.indexOf(first.part) - PARTS.indexOf(second.part));
}

/** The inputs that are parts of a message, in reading order. Empty for a call that carries none. */
export function readMessage(tool: string, input: JsonObject): MessageField[] {
  const fields = fieldsOf(input);
  const has = (...parts: MessagePart[]): boolean => fields.some(({ part }) => parts.includes(part));
  // Keys alone prove little: a transfer has a `to`, and a page has a `title` and `content`.
  const isMessage = wordsOf(tool).some((word) => MESSAGE_WORDS.has(word))
    ? has(...AUDIENCE, 'Subject', 'Title', 'Body')
    : has(...AUDIENCE) && has('Subject', 'Body');
  return isMessage ? fields : [];
}

function namesIn(value: Json): string[] {
  const name = isObject(value) ? (value.email ?? value.address ?? value) : value;
  if (typeof name !== 'string') return [JSON.stringify(name)];
  // A comma may also stand inside one name: "Smith, Ann <ann@example.com>".
  const addresses = name.split(/[,;]/).filter((piece) => piece.includes('@'));
  return addresses.length > 1 ? addresses.map((address) => address.trim()) : [name];
}

/** Everyone whom a message goes to, copies included, each once. */
export function recipientsOf(input: JsonObject): string[] {
  const named = fieldsOf(input).filter(({ part }) => AUDIENCE.includes(part));
  return [...new Set(named.flatMap(({ values }) => values.flatMap(namesIn)))];
}

/** The recipients in short: "ann@example.com and 3 others". Different lists may read alike. */
export function audienceOf(input: JsonObject): string | undefined {
  const [first, ...others] = recipientsOf(input);
  if (first === undefined) return undefined;
  const rest = others.length > 1 ? [plural(others.length, 'other')] : others;
  return [first, ...rest].map((name) => clip(name, LONGEST_NAME)).join(' and ');
}
