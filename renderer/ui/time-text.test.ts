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
  [-59_000, 'just now'],
  [2000, 'just now'],
  [30_000, 'in under a minute'],
  [-180_000, '3 min ago'],
  [7_200_000, 'in 2 h'],
  [-172_800_000, '2 d ago'],
])('%i ms from now reads %s', (offset, text) => {
  expect(relativeTime(1e12 + offset, 1e12)).toBe(text);
});
