import { expect, test } from 'vitest';
import { startOfDay } from './day.ts';

test.each([
  ['2026-03-10T03:00:00Z', 'UTC', '2026-03-10T00:00:00.000Z'],
  ['2026-03-10T03:00:00Z', 'America/Los_Angeles', '2026-03-09T07:00:00.000Z'],
  ['2026-03-08T20:00:00Z', 'America/Los_Angeles', '2026-03-08T08:00:00.000Z'],
  ['2026-03-10T18:30:00Z', 'Asia/Kolkata', '2026-03-10T18:30:00.000Z'],
])('the day of %s in %s began at %s', (time, zone, start) => {
  expect(new Date(startOfDay(Date.parse(time), zone)).toISOString()).toBe(start);
});
