import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fakeClock } from '../../../../test/support/clock.ts';
import { exampleCard } from '../../../../test/support/desktop-cards.ts';
import { Announcer } from './announcer.ts';
import type { Message, Notifier, Reactions } from './notifier.ts';

function setUp(ability: Notifier['ability'] = 'buttons') {
  const clock = fakeClock();
  const onScreen = new Set<{ message: Message; reactions: Reactions }>();
  const world = { answers: [] as unknown[], opened: [] as unknown[], cardWindow: false, reset: () => {} };
  const notifier = {
    ability,
    bodySize: { columns: 44, lines: 6 },
    show(message: Message, reactions: Reactions) {
      const entry = { message, reactions };
      onScreen.add(entry);
      return {
        delivered: Promise.resolve(true),
        reword: (next: Message) => void (entry.message = next),
        withdraw: () => void onScreen.delete(entry),
      };
    },
    onReset: (listener: () => void) => void (world.reset = listener),
    wake: async () => {},
    close: async () => {},
  };
  const announcer = new Announcer(notifier, {
    clock,
    isDemo: false,
    answer: (...answer) => world.answers.push(answer),
    open: (route) => world.opened.push(route),
    showCardWindow: () => (world.cardWindow = true),
    closeCardWindow: () => (world.cardWindow = false),
  });
  return {
    announcer,
    clock,
    notifier,
    world,
    onScreen,
    raise: (...ids: string[]) => ids.forEach((id) => announcer.raised(exampleCard({ id, title: id }))),
    titles() {
      clock.advance(250);
      return [...onScreen].map(({ message }) => message.title);
    },
  };
}

test('a button answers its own card, and a click on the body only opens it', () => {
  const { raise, onScreen, world } = setUp();
  raise('a', 'b', 'c');
  const [a, b, c] = onScreen;
  b!.reactions.pressed('Approve');
  a!.reactions.pressed('Deny');
  c!.reactions.pressed('open');
  expect(world.answers).toEqual([
    ['b', true],
    ['a', false],
  ]);
  expect(world.opened).toEqual([{ screen: 'cards', id: 'c' }]);
});

test('a settled card is withdrawn, and a card heard of twice is shown once', () => {
  const { announcer, raise, titles } = setUp();
  raise('a', 'b', 'b');
  announcer.settled('a');
  expect(titles()).toEqual(['b']);
});

test('after missed events, only the cards that still wait are on screen', () => {
  const { announcer, raise, titles } = setUp();
  raise('a', 'b');
  announcer.showOnly(['b', 'c'].map((id) => exampleCard({ id, title: id })));
  expect(titles()).toEqual(['b', 'c']);
});

test('a burst becomes one summary, which counts down and gives its last card back', () => {
  const { announcer, raise, titles } = setUp();
  raise(...'abcdef');
  expect(titles()).toEqual(['6 cards are waiting']);
  for (const id of 'abcd') announcer.settled(id);
  expect(titles()).toEqual(['2 cards are waiting']);
  announcer.settled('e');
  expect(titles()).toEqual(['f']);
  announcer.settled('f');
  expect(titles()).toEqual([]);
});

test('a card that comes after a burst gets its own notification', () => {
  const { clock, raise, titles } = setUp();
  raise(...'abcd');
  clock.advance(5000);
  raise('late');
  expect(titles()).toEqual(['4 cards are waiting', 'late']);
});

test('a second burst is announced although the first summary was dismissed', () => {
  const { clock, raise, titles, onScreen } = setUp();
  raise(...'abcd');
  clock.advance(5000);
  onScreen.clear();
  raise(...'efgh');
  expect(titles()).toEqual(['8 cards are waiting']);
});

test.each(['plain', 'none'] as const)('with %s notifications, the card window stands in', async (ability) => {
  const { announcer, raise, titles, world } = setUp(ability);
  raise('a');
  await expect.poll(() => [titles(), world.cardWindow]).toEqual([[], true]);
  announcer.settled('a');
  expect(world.cardWindow).toBe(false);
});

test('a server that stopped when idle is woken for a card', async () => {
  const { notifier, raise, titles, world } = setUp('none');
  notifier.wake = async () => {
    notifier.ability = 'buttons';
    world.reset();
  };
  raise('a');
  await setImmediate();
  expect([titles(), world.cardWindow]).toEqual([['a'], false]);
});

test('a notification that fails brings up the card window', () => {
  const { raise, onScreen, world } = setUp();
  raise('a');
  [...onScreen][0]!.reactions.failed();
  expect(world.cardWindow).toBe(true);
});

test('a new server is told of the cards that still wait', () => {
  const { announcer, raise, titles, onScreen, world } = setUp();
  raise('a', 'b');
  announcer.settled('a');
  onScreen.clear();
  world.reset();
  expect(titles()).toEqual(['b']);
});

test('notices lead to their screen and do not pile up', async () => {
  const { announcer, titles, onScreen, world } = setUp();
  for (const title of 'abcde') await announcer.notice(title, '', { screen: 'drift', id: title });
  expect(titles()).toEqual([...'cde']);
  [...onScreen][0]!.reactions.pressed('open');
  expect(world.opened).toEqual([{ screen: 'drift', id: 'c' }]);
});
