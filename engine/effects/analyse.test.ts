// Every call is only evaluated.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { actionOf } from '../../test/support/hosts.ts';
import { job } from '../../test/support/job.ts';
import type { JsonObject } from '../json.ts';
import { analyse } from './analyse.ts';
import { parsePatch } from './patch.ts';

function evaluator() {
  const { disk, workdir } = job(['a.md', 'src/b.py', 'src/c.py'], { links: { up: '../private' } });
  const effects = (tool: string, input: JsonObject, variables = {}) =>
    analyse({ tool, input, action: actionOf(tool, input) }, { disk, folders: [workdir], variables });
  const short = (path: string) => path.replace(`${workdir}/`, '').replace(disk.home, '~');
  return { effects, short };
}

test.each([
  ['sort -o new.md a.md >> a.md', ['append a.md', 'create new.md', 'read a.md']],
  ['cat src/*.py {a,"b c"}.md', ['read src/b.py', 'read src/c.py', 'read a.md', 'read b c.md']],
  ["cat 'src/*.py' \\{a,b} '~'", ['read src/*.py', 'read {a,b}', 'read ~']],
  ['mv a.md src', ['read a.md', 'delete a.md', 'create src/a.md']],
  ['rm up; cat up/../.bashrc', ['delete up', 'read ~/.bashrc']],
  ['cd src; cat b.py', ['enter src', 'read src/b.py']],
  ['cd gone; cat b.py', ['enter gone', 'read gone/b.py', 'read b.py']],
  ['curl -T a.md -o a.md h.test', ['overwrite a.md', 'upload a.md']],
])('%s touches %j', (command, expected) => {
  const { effects, short } = evaluator();
  const { files, unanalysable } = effects('terminal', { command });
  expect(files.map(({ access, path }) => `${access} ${short(path)}`)).toEqual(expected);
  expect(unanalysable).toBeUndefined();
});

test('reads an unknown tool by its keys, and leaves alone what is no path', () => {
  const { effects, short } = evaluator();
  const touched = (tool: string, input: JsonObject) =>
    effects(tool, input)
      .files.filter(({ guessed }) => !guessed)
      .map(({ access, path }) => `${access} ${short(path)}`);
  expect(touched('files__move_file', { source: 'src', destination: 'old/src' })).toEqual([
    'delete src',
    'create old/src',
  ]);
  expect(touched('mcp__docs__get', { options: { filePath: 'a.md' } })).toEqual(['read a.md']);
  expect(touched('mcp__travel__book', { destination: 'Lisbon' })).toEqual([]);
  expect(touched('kanban_complete', { metadata: { changed_files: ['a.md'] } })).toEqual([]);
});

test('a path made from an assumed variable is only a guess', () => {
  const { effects, short } = evaluator();
  const { files } = effects('terminal', { command: 'cat $NOTES/x a.md' }, { NOTES: '/notes' });
  expect(files.map(({ path, guessed }) => [short(path), guessed])).toEqual([
    ['/notes/x', true],
    ['a.md', undefined],
  ]);
});

test.each([
  ['cat $(dirname src/b.py)/c.py a.md', ['a.md']],
  ['f=$(basename src/a.md); cat $f', []],
  ['cd $(dirname src/b.py); cat b.py', []],
  ['for f in src/*.py; do echo $(basename $f); cat $f; done', ['src/b.py', 'src/c.py']],
  ['f=a.md; cp $f ${f%.md}.txt', ['a.md']],
])('of what %s reads, a mandate judges %j, and the rest is worked out', (command, expected) => {
  const { effects, short } = evaluator();
  const read = effects('terminal', { command }).files.filter(({ access }) => access === 'read');
  expect(read).not.toEqual([]);
  expect(read.filter(({ deduced }) => !deduced).map(({ path }) => short(path))).toEqual(expected);
});

test('what code spells out is kept apart from what the call is known to do, as plain data', () => {
  const { effects, short } = evaluator();
  const found = effects('execute_code', { code: 'os.remove("~/a")' });
  expect(found.files).toEqual([]);
  expect(found.implied[0].files.map(({ access, path }) => `${access} ${short(path)}`)).toEqual([
    'delete ~/a',
  ]);
  expect(JSON.parse(JSON.stringify(found))).toEqual(found);
});

test('gives one spelling to a host', () => {
  const { contacts } = evaluator().effects('web_extract', {
    urls: ['HTTPS://Bücher.Test.:443/a/../b?z=1&a=2', 'http://0xc0.0.513:81'],
  });
  expect(contacts).toEqual([
    { method: 'GET', host: 'xn--bcher-kva.test', path: '/b', query: ['a', 'z'] },
    { method: 'GET', host: '192.0.2.1:81', path: '/', query: [] },
  ]);
});

test('reads the files that a patch names', () => {
  expect(
    parsePatch(
      '*** Begin Patch\n*** Update File: a\n@@ def f @@\n x\n-y\n+z\n***Move File: b -> c -> d\n*** End Patch',
    ),
  ).toEqual({
    operations: [
      { action: 'update', path: 'a' },
      { action: 'move', path: 'b', to: 'c -> d' },
    ],
  });
});

const PIECES = [
  ...[
    'cat',
    'cd',
    'sed',
    'awk',
    'curl',
    'find',
    'git',
    'env',
    'xargs',
    'bash -c',
    'eval',
    'tar',
    'cp',
    'ln -s',
    'for x in',
    'do',
    'done',
    'if',
    'then',
    'fi',
    'tmux',
  ].map((word) => `${word} `),
  ...[
    '-exec ',
    '-o',
    '--',
    'a.md',
    'src',
    'up',
    '..',
    'x=',
    '$x',
    '${',
    '$(',
    '$((',
    '<(',
    '<<E\n',
    '\nE\n',
    '&&',
    '||',
    '[[',
    ']]',
    "$'",
    'http://',
    '%',
    '__proto__',
    'constructor',
  ],
  ...' ;|&<>(){}[]*?~,/\\"\'`#!@\n\0\ud800',
];

test('generated input never throws, and a footprint can always be stored', async () => {
  const { footprint } = job(['a.md', 'src/b.py'], { links: { up: '..', loop: 'loop' } });
  const text = fc.oneof(
    fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30, size: 'max' }),
    fc.string({ unit: 'binary' }),
  );
  const tool = fc.constantFrom(
    'terminal',
    'terminal',
    'patch',
    'process',
    'search_files',
    'write_file',
    'web_extract',
    'skill_manage',
    'other__tool',
  );
  const key = fc.constantFrom(
    'path',
    'patch',
    'data',
    'pattern',
    'urls',
    'workdir',
    'file_glob',
    'operations',
    'name',
  );
  await fc.assert(
    fc.property(
      tool,
      text,
      fc.dictionary(key, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 }),
      (name, command, rest) => {
        expect(footprint([name, { command, ...rest } as JsonObject]).summary).toMatch(new RegExp(`^${name}`));
      },
    ),
    { numRuns: 3000 },
  );
});

// Work that grew with the square of these inputs would run into the test's time limit.
test.each([
  '$(',
  '${',
  '(',
  '[',
  '{a,',
  '"',
  'a/',
  '/*',
  'ln -s ',
  'eval ',
  'cd a;',
  "sed 's/[",
  '1',
  ' ',
  '-a',
])('a long run of %j ends', (piece) => {
  const { footprint } = job(['a.md']);
  const long = piece.repeat(Math.ceil(100_000 / piece.length));
  for (const command of [long, `tool ${long}`, `cat ${long.slice(0, 4000)}`])
    expect(footprint(command).tool).toBe('terminal');
});
