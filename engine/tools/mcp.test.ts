import { expect, test } from 'vitest';
import { classifyMcpTool } from './mcp.ts';

test.each([
  ['read_text_file', undefined, 'look'],
  ['read_text_file', { readOnlyHint: false }, 'draft'],
  ['read_text_file', { readOnlyHint: true, destructiveHint: true }, 'ship'],
  ['write_file', { readOnlyHint: true }, 'draft'],
  ['delete-page', { readOnlyHint: true, destructiveHint: false }, 'ship'],
  ['frobnicate', { readOnlyHint: true }, 'ship'],
])('%s with %j is a %s', (name, annotations, verb) => {
  expect(classifyMcpTool('files', name, annotations).verb).toBe(verb);
});
