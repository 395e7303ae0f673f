// A call's input as a person reads it: a message as a message, and a command as a command. Nothing is left out.
import { wordsOf } from '../../../engine/catalog/classify.ts';
import { readMessage, type MessageField } from '../../../engine/text/message.ts';
import type { Json, JsonObject } from '../call.ts';
import { visible, visibleJson, visibleLines } from '../text.ts';

interface InputPart {
  key: string;
  /** An agent's own words: pass them through `visible`. */
  text: string;
}

interface Passage extends InputPart {
  kind: 'body' | 'command' | 'code';
}

export interface InputLayout {
  /** To, Cc, Subject and the like. */
  headers: (InputPart & { label: string })[];
  /** The texts that keep their line breaks. */
  passages: Passage[];
  /** Every other input. */
  rest: JsonObject;
}

/** Only in a tool with one of these in its name is `command` a line for a shell, or `code` a program. */
const RUNNING_WORDS = new Set(['terminal', 'shell', 'bash', 'execute', 'exec', 'run', 'approval']);

const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

function programsIn(tool: string, input: JsonObject): Passage[] {
  if (!wordsOf(tool).some((word) => RUNNING_WORDS.has(word))) return [];
  return (['command', 'code'] as const).flatMap((key) => {
    const text = input[key];
    return typeof text === 'string' && text.trim() !== '' ? [{ kind: key, key, text }] : [];
  });
}

function headerOf(
  { part, key, values }: MessageField,
  fields: MessageField[],
): InputLayout['headers'][number] {
  // The tool may heed only one of two such keys, so each is named.
  const isShared = fields.some((other) => other.part === part && other.key !== key);
  return { key, label: isShared ? `${part} (${key})` : part, text: values.map(textOf).join(', ') };
}

/** Undefined for an input that is neither a message nor a program. */
export function layOutInput(tool: string, input: JsonObject): InputLayout | undefined {
  const programs = programsIn(tool, input);
  const fields = programs.length > 0 ? [] : readMessage(tool, input);
  const headers = fields.filter(({ part }) => part !== 'Body').map((field) => headerOf(field, fields));
  const bodies = fields
    .filter(({ part }) => part === 'Body')
    .flatMap(({ key, values }) => values.map((text): Passage => ({ kind: 'body', key, text: textOf(text) })));
  const passages = [...programs, ...bodies];
  const placed = new Set([...headers, ...passages].map(({ key }) => key));
  if (placed.size === 0) return undefined;
  return {
    headers,
    passages,
    rest: Object.fromEntries(Object.entries(input).filter(([key]) => !placed.has(key))),
  };
}

const fieldLine = (key: string, value: Json): string =>
  `${/^[\w.-]+$/.test(key) ? key : visibleJson(key)}: ${visibleJson(value)}`;

/** Every line has a mark in its margin, so that none can pass for a line of the card's own. */
function passageLines({ kind, text }: Passage): string[] {
  return visibleLines(text)
    .split('\n')
    .map((line, index) => `${kind === 'command' && index === 0 ? '$' : '│'} ${line}`);
}

/** The whole input as lines that are safe to show. A text that is not `isPlain` is quoted, on one line. */
export function inputLines(tool: string, input: JsonObject, isPlain: (text: string) => boolean): string[] {
  const { headers = [], passages = [], rest = input } = layOutInput(tool, input) ?? {};
  return [
    ...headers.map(
      ({ label, text }) => `${visible(label)}: ${isPlain(text) ? visible(text) : visibleJson(text)}`,
    ),
    ...Object.entries(rest).map(([key, value]) => fieldLine(key, value)),
    ...passages.flatMap((passage) => {
      if (!isPlain(passage.text)) return fieldLine(passage.key, passage.text);
      return [...(passages.length > 1 ? [`${visible(passage.key)}:`] : []), ...passageLines(passage)];
    }),
  ];
}
