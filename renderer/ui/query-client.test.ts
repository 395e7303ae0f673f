import { QueryObserver } from '@tanstack/react-query';
import { afterEach, expect, test, vi } from 'vitest';

let send: (events: object[]) => void;
vi.stubGlobal('window', new EventTarget());
vi.stubGlobal('bridge', { listen: (listener) => (send = listener) });
vi.useFakeTimers();
const { queryClient } = await import('./query-client.ts');
afterEach(() => queryClient.clear());

/** Shows a command whose answer is the gate's version when it was asked, and takes 30 ms to arrive. */
function show(name: string, gate = { version: 0 }) {
  const queryFn = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 30, gate.version)));
  const observer = new QueryObserver(queryClient, { queryKey: [name, {}], queryFn });
  observer.subscribe(() => undefined);
  return { asked: () => queryFn.mock.calls.length, shown: () => observer.getCurrentResult().data };
}

test('a thousand changes cost a few requests, and the last change is shown', async () => {
  const gate = { version: 0 };
  const cards = show('cards.list', gate);
  while (gate.version < 1000) {
    gate.version += 1;
    send([{ type: 'changed', topic: 'cards' }]);
    await vi.advanceTimersByTimeAsync(1);
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(cards.shown()).toBe(1000);
  expect(cards.asked()).toBeLessThanOrEqual(10);
});

test('a change during the first request is not lost', async () => {
  const gate = { version: 0 };
  const cards = show('cards.list', gate);
  await vi.advanceTimersByTimeAsync(10);
  gate.version = 1;
  send([{ type: 'changed', topic: 'cards' }]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(cards.shown()).toBe(1);
});

test.each([
  [{ type: 'changed', topic: 'policy' }, [2, 2, 1]],
  [{ type: 'missed' }, [2, 2, 2]],
  [{ type: 'card-settled', id: 'a' }, [1, 1, 1]],
])('%j asks again for what it concerns', async (event, asked) => {
  const shown = ['policy.show', 'tools.list', 'cards.list'].map((name) => show(name));
  await vi.advanceTimersByTimeAsync(1000);
  send([event]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(shown.map((each) => each.asked())).toEqual(asked);
});
