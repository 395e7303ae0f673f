// The SDK reads every message with `JSON.parse`, which alters numbers such as 1234567890123456789 and 1.10.
// So a result's structured content is packed into a string before the SDK sees it, and unpacked afterwards.
import { parseExactJson } from '../../../engine/exact-json.ts';
import { isObject, type Json, type JsonObject } from '../../../engine/json.ts';

const PACKED = 'countersign/packed';

/** The result in each message of a batch, or in the only one. */
function resultsIn(messages: Json): JsonObject[] {
  return [messages]
    .flat()
    .flatMap((message) => (isObject(message) && isObject(message.result) ? [message.result] : []));
}

/** Takes the text of a message. What is not JSON is left for the SDK to refuse. */
export function packStructuredContent(text: string): string {
  if (!text.includes('"structuredContent"')) return text;
  try {
    const messages = JSON.parse(text) as Json;
    const exactResults = resultsIn(parseExactJson(text));
    for (const [index, result] of resultsIn(messages).entries()) {
      const content = exactResults[index]?.structuredContent;
      if (isObject(content)) result.structuredContent = { [PACKED]: JSON.stringify(content) };
    }
    return JSON.stringify(messages);
  } catch {
    return text;
  }
}

export function unpackStructuredContent(content: Record<string, unknown> | undefined): unknown {
  const packed = content?.[PACKED];
  return typeof packed === 'string' ? parseExactJson(packed) : content;
}
