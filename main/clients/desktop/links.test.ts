import { expect, test } from 'vitest';
import { judgeLink } from './links.ts';

test.each([
  ['https://cloud.arcade.dev/consent?id=1', true],
  ['https://accounts.google.com/o/oauth2/auth', true],
  ['http://cloud.arcade.dev/', false],
  ['https://notarcade.dev/', false],
  ['https://arcade.dev.example.com/', false],
  ['https://example.com/?next=arcade.dev', false],
])('%s opens without asking: %s', (link, known) => {
  expect(judgeLink(link).known).toBe(known);
});

test.each([
  'file:///tmp/notes',
  'javascript:void 0',
  'smb://example.com/a',
  'https://arcade.dev@example.com/',
  '',
])('"%s" is refused', (link) => expect(() => judgeLink(link)).toThrow(/link/));
