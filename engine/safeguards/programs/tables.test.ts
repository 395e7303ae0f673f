import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { entrySchema, namesIn } from './schema.ts';
import { programsSchema, ProgramTables } from './tables.ts';

const FOLDER = 'policies/programs';

test.each(readdirSync(FOLDER))(
  '%s is valid, and each of its entries is found by each of its names',
  (file) => {
    const text = readFileSync(`${FOLDER}/${file}`, 'utf8');
    const entries = z.record(z.string(), entrySchema).parse(parse(text));
    const [lazy, whole] = [new ProgramTables([text]), new ProgramTables([], entries)];
    for (const name of Object.keys(entries).flatMap(namesIn)) {
      const [read, expected] = [lazy, whole].map((tables) =>
        name === '*' ? tables.general : tables.of(name),
      );
      expect(read?.rules.length, name).toBe(expected.ownRules.length);
    }
  },
);

test.each([
  [{ acme: { publish: 'go' } }, 'Unrecognized key'],
  [{ 'bin/acme': 'publishes' }, 'without its folder'],
  [{ acme: 'publish' }, 'Write one of looks, everyday, changes, publishes'],
  [{ acme: ['deploy'] }, 'like { publishes: [deploy] }'],
  [{ 'acme deploy': 'publishes' }, 'like acme: { publishes: [deploy] }'],
  [{ 'acme-*': 'publishes' }, 'takes no wildcard'],
  [{ acme: { publishes: ['acme deploy'] } }, 'Leave the program\'s name out of "acme deploy"'],
  [{ acme: { publishes: 'deploy --env prod' } }, 'like --env=prod'],
  [{ acme: { publishes: 'deploy &' } }, 'between two words'],
  [{ acme: { options: 'region' } }, '"region" is not an option'],
  [{ acme: { looks: 'ls | list' } }, 'has an empty choice'],
  [{ acme: { looks: 'ls,' } }, 'A command is empty'],
  [{ acme: { looks: 'ls !all' } }, 'Only an option can be ruled out'],
  [{ acme: { destroys: { '... a ... b': 'Deletes' } } }, 'has ... twice'],
  [{ acme: { destroys: { 'a $ b': 'Deletes' } } }, 'has a word after $'],
  [{ acme: { destroys: { rm: 'Deletes $name' } } }, '"$name" stands for nothing'],
  [{ acme: { destroys: { rm: 'Deletes {$1' } } }, 'braces do not pair up'],
  [{ acme: { destroys: 5 } }, 'Write a list of commands'],
])('%j is refused', (entries, message) => {
  expect(programsSchema.safeParse(entries).error?.issues[0].message).toContain(message);
});

test('a mistake in a list is placed at its item', () => {
  const { error } = programsSchema.safeParse({ acme: { publishes: ['go', 'ls | list'] } });
  expect(error?.issues.map(({ path }) => path)).toEqual([['acme', 'publishes', 1]]);
});

test('a list may be empty, and a key may hold several names', () => {
  const entries = programsSchema.parse({ 'acme, ac': { looks: [], destroys: [], options: [] } });
  expect(new ProgramTables([], entries).of('ac')?.ownRules).toEqual([]);
});

test('the same entries extend the tables once', () => {
  const [tables, entries] = [new ProgramTables(), programsSchema.parse({ acme: 'publishes' })];
  expect(tables.extendedBy(entries)).toBe(tables.extendedBy(entries));
  expect([tables.knows('acme'), tables.extendedBy(entries).knows('acme')]).toEqual([false, true]);
});
