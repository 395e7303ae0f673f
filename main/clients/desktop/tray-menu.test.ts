import { expect, test, vi } from 'vitest';
import { iconStateOf, type Overview, trayMenu } from './tray-menu.ts';

const quiet: Overview = { isDemo: false, halted: false, cards: [], roles: [], unreadDrift: 0 };
const cards = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, title: `Card ${n}` }));

function menuOf(changes: Partial<Overview>) {
  const actions = { halt: vi.fn(), resume: vi.fn(), setPaused: vi.fn(), open: vi.fn(), quit: vi.fn() };
  const items = trayMenu({ ...quiet, ...changes }, actions).filter(({ type }) => type !== 'separator');
  const enabled = items.filter((item) => item.enabled !== false);
  return { actions, items, labels: enabled.map(({ label }) => label) };
}

test('the first enabled item is Halt all agents, or Resume while halted', () => {
  expect(menuOf({}).labels).toEqual(['Halt all agents', 'Open Countersign', 'Quit…']);
  expect(menuOf({ cards: cards(2), unreadDrift: 1 }).labels[0]).toBe('Halt all agents');
  expect(menuOf({ halted: true, cards: cards(1) }).labels[0]).toBe('Resume');
});

test('halted outranks waiting', () => {
  const states = [{}, { cards: cards(1) }, { cards: cards(1), halted: true }];
  expect(states.map((state) => iconStateOf({ ...quiet, ...state }))).toEqual([
    'running',
    'waiting',
    'halted',
  ]);
});

test('a long queue is cut short, and a title stays text', () => {
  const { labels } = menuOf({ cards: [{ id: 'x', title: 'R&D\n\u202e' }, ...cards(19)] });
  expect(labels[1]).toBe('R&&D\\n\\u{202e}');
  expect(labels.slice(8, 10)).toEqual(['Card 6', '12 more…']);
});

test('the dial opens a preview and changes nothing itself', () => {
  const { items, actions } = menuOf({ dial: { current: 'roles', settings: ['yolo', 'roles'] } });
  const [yolo, roles] = items.find(({ label }) => label === 'Dial: roles')!.submenu;
  yolo.click();
  expect(actions.open.mock.calls).toEqual([[{ screen: 'company', id: 'yolo' }]]);
  expect(roles.enabled).toBe(false);
});

test('unset safeguards are named, and their offer opens a preview', () => {
  const { items, actions } = menuOf({ unsetSafeguards: ['destroys', 'runs_downloads'] });
  const { submenu } = items.find(({ label }) => label === '2 safeguards are off')!;
  expect(submenu.map(({ label }) => label).join()).toMatch(/Destroys files.*Runs downloaded code/);
  submenu.at(-1).click();
  expect(actions.open.mock.calls).toEqual([[{ screen: 'policy', id: 'upgrade' }]]);
  expect(menuOf({ unsetSafeguards: [] }).labels).toEqual(menuOf({}).labels);
});

test('drift shows its unread count and leads to the inbox', () => {
  const { items, actions } = menuOf({ unreadDrift: 4 });
  items.find(({ label }) => label === 'Drift: 4 unread')!.click();
  expect(actions.open.mock.calls).toEqual([[{ screen: 'drift' }]]);
});
