import { expect, test } from 'vitest';
import { filterOf, NO_CHOICES } from './filters.ts';

test.each([
  ['git push', { text: 'git push' }],
  ['path:~/Documents', { path: '~/Documents' }],
  ['curl Host: stripe.com path:.env', { text: 'curl', host: 'stripe.com', path: '.env' }],
  ['path:"~/My Files" rm', { text: 'rm', path: '~/My Files' }],
  ['path:"~/My Fi', { path: '~/My Fi' }],
  ['path:', {}],
  ['localhost:3000', { text: 'localhost:3000' }],
])('the search %j', (text, filter) => {
  expect(filterOf({ ...NO_CHOICES, text })).toEqual(filter);
});
