import { expect, test } from 'vitest';
import { countdown, relativeTime } from './time-text.ts';

test.each([
  [-1, '0:00'],
  [1, '0:01'],
  [247_000, '4:07'],
  [3_600_000, '1:00:00'],
])('%i ms left reads %s', (left, text) => {
  expect(countdown(left)).toBe(text);
});

test.each([
  [-59_000, 'moments ago'],
  [2000, 'moments ago'],
  [30_000, 'in under a minute'],
  [-180_000, '3 minutes ago'],
  [7_200_000, 'in 2 hours'],
  [-172_800_000, '2 days ago'],
])('%i ms from now reads %s', (offset, text) => {
  expect(relativeTime(1e12 + offset, 1e12)).toBe(text);
});
