import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readYaml, setYamlValue, valueAt } from './yaml-edit.ts';

const PATH = ['plugins', 'enabled'];

test.each([
  ['an empty file', '', 'plugins:\n  enabled:\n    - a\n    - b\n'],
  ['only comments', '# hi', '# hi\nplugins:\n  enabled:\n    - a\n    - b\n'],
  [
    'a list as Hermes writes it',
    'plugins:\n  enabled:\n  - a  # mine\n  # - old\nx: 1\n',
    'plugins:\n  enabled:\n  - a  # mine\n  - b\n  # - old\nx: 1\n',
  ],
  [
    'a removed item',
    'plugins:\n    enabled:\n        - z # goes\n        - a # stays\n',
    'plugins:\n    enabled:\n        - a # stays\n        - b\n',
  ],
  ['a flow list', 'plugins:\n  enabled: [a]   # mine\n', 'plugins:\n  enabled: [a, b]   # mine\n'],
  [
    'an empty section',
    'plugins: # none yet\nx: 1\n',
    'plugins: # none yet\n  enabled:\n    - a\n    - b\nx: 1\n',
  ],
  ['a flow section', 'plugins: {id: 12345678901234567890}\n', /id: 12345678901234567890, enabled: \[a, b]/],
  ['CRLF', 'plugins:\r\n  x: 1\r\n', 'plugins:\r\n  x: 1\r\n  enabled:\r\n    - a\r\n    - b\r\n'],
  ['a repeated key', 'plugins: 1\nplugins:\n  enabled: []\n', 'plugins: 1\nplugins:\n  enabled: [a, b]\n'],
  [
    'values that YAML 1.1 reads differently',
    "mode: off\nat: 12:30\nq: 'no'\nplugins:\n  note: |\n    text\n\n# end\n",
    "mode: off\nat: 12:30\nq: 'no'\nplugins:\n  note: |\n    text\n  enabled:\n    - a\n    - b\n\n# end\n",
  ],
])('edits %s and touches nothing else', (_, before, after) => {
  const edited = setYamlValue(before, PATH, ['a', 'b']);
  if (typeof after === 'string') expect(edited).toBe(after);
  else expect(edited).toMatch(after);
});

test('quotes text that Hermes would read as something else', () => {
  expect(setYamlValue('', ['mode'], 'off')).toBe('mode: "off"\n');
});

test('refuses what it cannot change safely', () => {
  expect(() => setYamlValue('a: 1\n b: [\n', PATH, [])).toThrow(/^line \d/);
  expect(() => setYamlValue('- a\n', PATH, [])).toThrow('keys and values');
  expect(() => setYamlValue('plugins: &p\n  x: 1\nother: *p\n', PATH, [])).toThrow('something else');
});

test('any value can be set or removed in any layout, and comments between sections stay', async () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const scalar = fc.oneof(fc.integer(), fc.constantFrom(null, true, 'x', 'a: b', '# c', 'two\nlines', ''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  const layout = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    nullStr: fc.constantFrom('null', '~'),
  });
  const path = fc.array(key, { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(value, value, layout, path, fc.option(value, { nil: undefined }), (a, b, style, at, next) => {
      const text = `# top\n${stringify({ a }, style)}# middle\n${stringify({ b }, style)}# end\n`;
      const edited = setYamlValue(text, at, next as never);
      expect(valueAt(readYaml(edited), at)).toEqual(next);
      expect(edited.match(/^# \w+$/gm)).toEqual(['# top', '# middle', '# end']);
    }),
    { numRuns: 1000 },
  );
});
