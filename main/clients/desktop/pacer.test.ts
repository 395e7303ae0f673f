import { expect, test } from 'vitest';
import { fakeClock } from '../../../test/support/clock.ts';
import { Pacer } from './pacer.ts';

function flooded() {
  const clock = fakeClock();
  const pacer = new Pacer(clock, { burst: 3, spacing: 1000 });
  const done: unknown[] = [];
  for (const turn of [1, 2, 3, 4, 5, 6]) pacer.soon(() => done.push(turn));
  return { clock, pacer, done };
}

test('after a burst, only the latest action runs, and only after the spacing', () => {
  const { clock, done } = flooded();
  clock.advance(999);
  expect(done).toEqual([1, 2, 3]);
  clock.advance(60_000);
  expect(done).toEqual([1, 2, 3, 6]);
});

test('an urgent action goes at once, and is not undone by an older one', () => {
  const { clock, pacer, done } = flooded();
  pacer.now(() => done.push('halted'));
  clock.advance(60_000);
  expect(done).toEqual([1, 2, 3, 'halted']);
});

test('a clock set back delays nothing for long', () => {
  const { clock, pacer, done } = flooded();
  clock.jump(-3_600_000);
  pacer.soon(() => done.push('after'));
  clock.advance(1000);
  expect(done.at(-1)).toBe('after');
});
