// An MCP server that writes its answers as text, as a server in a language with exact numbers would.
// Run as a program, it serves on standard input and output.
import { createInterface } from 'node:readline';

export const EXACT_ORDER = '{"id":1234567890123456789,"price":1.10}';

const RESULTS: Record<string, string> = {
  initialize:
    '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}',
  'tools/list': '{"tools":[{"name":"get_order","inputSchema":{"type":"object"}}]}',
  'tools/call': `{"content":[{"type":"text","text":"An order.","annotations":{"priority":1.0}}],\n"structuredContent":${EXACT_ORDER}}`,
};

/** Undefined for a notification. The answer may span lines. */
export function answerByHand(request: string): string | undefined {
  const { id, method } = JSON.parse(request) as { id?: number; method: string };
  return id === undefined ? undefined : `{"jsonrpc":"2.0","id":${id},"result":${RESULTS[method]}}`;
}

if (process.argv[1] === import.meta.filename) {
  console.log('Shop server ready');
  for await (const line of createInterface({ input: process.stdin })) {
    const answer = answerByHand(line);
    if (answer) console.log(answer.replaceAll('\n', ''));
  }
}
