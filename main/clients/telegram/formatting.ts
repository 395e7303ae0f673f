// A message as plain text with entities. There is no markup for an agent's text to break out of.
import type { MessageEntity } from 'grammy/types';
import type { Passage } from '../phone/messenger.ts';

/** Telegram ignores the entities after its hundredth. */
const MOST_ENTITIES = 100;
/** A word that Telegram might make into a link, a mention, a tag or a command. In code it makes nothing. */
const LINKABLE = /[/@#]|\$[A-Z]|[.。．｡]\p{L}|\d\.\d+\.\d/u;

function entitiesOf({ style, text }: Passage, start: number): MessageEntity[] {
  if (style === 'own') return [];
  if (style === 'code') return [{ type: 'pre', offset: start, length: text.length }];
  const entities: MessageEntity[] = [];
  let from = 0;
  // Bold may not hold code, so a heading is bold between its linkable words.
  function boldUntil(end: number): void {
    if (style === 'heading' && text.slice(from, end).trim())
      entities.push({ type: 'bold', offset: start + from, length: end - from });
  }
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (!LINKABLE.test(word)) continue;
    boldUntil(index);
    entities.push({ type: 'code', offset: start + index, length: word.length });
    from = index + word.length;
  }
  boldUntil(text.length);
  return entities;
}

/** Offsets count UTF-16 code units, as a string's do. */
export function format(passages: Passage[]): { text: string; entities: MessageEntity[] } {
  const text = passages.map((passage) => passage.text).join('\n');
  let end = 0;
  const entities = passages.flatMap((passage) => {
    const start = end;
    end += passage.text.length + 1;
    return entitiesOf(passage, start);
  });
  return {
    text,
    entities: entities.length <= MOST_ENTITIES ? entities : [{ type: 'pre', offset: 0, length: text.length }],
  };
}
