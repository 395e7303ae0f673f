import { expect, test } from 'vitest';
import { allTools } from './all-tools.ts';

const source = (label, pattern) => ({
  list: () => [],
  resolve: (tool, input) => (pattern.test(tool) ? { tool: `${label}:${tool}`, input } : undefined),
});
const [notes, wiki] = [source('notes', /^(notes_add|both)$/), source('wiki', /^(wiki__Read|both)$/)];

test.each([[[notes, wiki]], [[wiki, notes]]])('the order of the owners decides nothing', (owners) => {
  const tools = allTools(owners, source('fallback', /[A-Z]/));
  expect(
    ['notes_add', 'wiki__Read', 'Gmail.Send', 'terminal'].map((name) => tools.resolve(name, {})?.tool),
  ).toEqual(['notes:notes_add', 'wiki:wiki__Read', 'fallback:Gmail.Send', undefined]);
  expect(tools.resolve('both', {})).toMatchObject({ code: 'gate_error' });
});
