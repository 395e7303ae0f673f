import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { decodeText } from '../text/decode.ts';
import { readDefinition } from './definition.ts';
import { planCommands } from './plan.ts';

const jw3 = readFileSync('policies/tools/jw3.yaml', 'utf8');
const withTool = (...lines) =>
  [
    'toolkit: notes',
    'program: notes',
    'tools:',
    '  notes_add:',
    '    description: Adds.',
    ...lines.map((line) => `    ${line}`),
  ].join('\n');

test.each([
  ['quoted numbers', Buffer.from(jw3.replace(/: (\d+)$/gm, ': "$1"'))],
  ['CRLF and a BOM', Buffer.from(`\ufeff${jw3.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${jw3}`, 'utf16le')],
  ['JSON with tabs', Buffer.from(JSON.stringify(parse(jw3), null, '\t'))],
  [
    'capitals',
    Buffer.from(jw3.replaceAll('verb: ship', 'verb: Ship').replace('toolkit: jw3', 'toolkit: JW3')),
  ],
])('saved with %s, it reads the same', (_, bytes) => {
  const { definition } = readDefinition(decodeText(bytes));
  expect(definition.tools).toHaveLength(17);
  expect(definition).toEqual(readDefinition(jw3).definition);
});

test('quotes keep a fixed argument whole, and a value never splits', () => {
  const { definition } = readDefinition(
    withTool('verb: draft', 'inputs: {text: }', 'run: add --format="%h [%s]" --text={text}'),
  );
  const { commands } = planCommands(definition, definition.tools[0], { text: 'a "b" {text}' });
  expect(commands[0].args).toEqual(['add', '--format=%h [%s]', '--text=a "b" {text}']);
});

test.each([
  [['verb: ship', 'confrim: --yes', 'run: add'], 7, 'Did you mean "confirm"?'],
  [['verb: shp', 'run: add'], 6, 'Did you mean "ship"?'],
  [['verb: ship', 'confirm: --yes', 'run: add --yes'], 8, 'only an approval may add'],
  [['verb: look', 'confirm: --yes', 'run: add'], 6, 'must be ship'],
  [['verb: look', 'run: add {text}'], 7, 'not an input'],
  [['verb: look', 'inputs: {text: }', 'run: add'], 7, 'never used'],
  [['verb: look', 'inputs: {confirm: }', 'run: add {confirm}'], 7, 'cannot be declared'],
  [['verb: look', 'inputs: {text: }', 'run: add --{text}'], 8, 'whole word'],
  [['verb: look', 'inputs: {text: }', 'run: add "{text}"'], 8, 'without quotes'],
  [['verb: look', 'inputs: {text: }', 'run: add [{text}'], 8, 'never closed'],
  [['verb: look', 'run: list | head'], 7, 'No shell'],
  [['verb: look'], 4, 'exactly one of run'],
  [['verb: ship', 'run_all: {a: add}'], 7, 'only for a look'],
  [['verb: ship', 'amount: cost', 'run: add'], 7, 'a number'],
  [['verb: ship', 'exit: no', 'run: add'], 7, 'true or false'],
  [
    ['verb: look', 'inputs: {all: {type: boolean}}', 'forms: [{when: {all: "true"}, refuse: No.}]'],
    8,
    'can never be',
  ],
])('%j is reported on line %i', (lines, line, words) => {
  const [problem] = readDefinition(withTool(...lines)).problems;
  expect(`${problem.message} ${problem.suggestion}`).toContain(words);
  expect(problem.line).toBe(line);
});

test('a tool cannot take the name of a built-in one', () => {
  const text = withTool('verb: look', 'run: add');
  expect(readDefinition(text.replace('notes_add', 'terminal')).problems[0].message).toContain('notes_list');
  expect(readDefinition(text.replaceAll('notes', 'read')).problems[0].message).toContain('built-in');
});

test('a damaged file is read or reported, never thrown', async () => {
  await fc.assert(
    fc.property(fc.nat(jw3.length), fc.nat(40), fc.string({ maxLength: 6 }), (at, cut, inserted) => {
      const reading = readDefinition(jw3.slice(0, at) + inserted + jw3.slice(at + cut));
      expect(reading.ok ? reading.definition.tools : reading.problems).not.toHaveLength(0);
    }),
    { numRuns: 60 },
  );
});
