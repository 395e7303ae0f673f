// The tray's icon and menu, as plain data.
import type { MenuItemConstructorOptions as Item } from 'electron';
import { SAFEGUARD_WORDS, type Safeguard } from '../../protocol/effects.ts';
import type { Route } from '../../protocol/events.ts';
import { clip, plural, visible } from '../../protocol/text.ts';
import { safeguardsOff } from '../../protocol/wording/safeguards-off.ts';
import type { IconState } from './icons.ts';

const MOST_CARDS = 8;
const MOST_ROLES = 40;

export interface Overview {
  isDemo: boolean;
  halted: boolean;
  /** Why every call is being denied. */
  outage?: string;
  /** A restart would undo the last halt, pause or revocation. */
  hasUnsavedStop?: boolean;
  cards: { id: string; title: string }[];
  roles: { name: string; paused: boolean }[];
  unreadDrift: number;
  /** Those that no policy in force sets. One that the founder set to `allow` is not among them. */
  unsetSafeguards?: Safeguard[];
  /** Absent unless a company is founded. */
  dial?: { current: string; settings: string[] };
}

export interface TrayActions {
  halt(): void;
  resume(): void;
  setPaused(role: string, paused: boolean): void;
  open(route?: Route): void;
  quit(): void;
}

/** A single ampersand would vanish from a label and underline the next letter. */
function label(text: string): string {
  return clip(visible(text), 64).replaceAll('&', '&&');
}

export function iconStateOf({ halted, outage, cards }: Overview): IconState {
  if (halted || outage) return 'halted';
  return cards.length > 0 ? 'waiting' : 'running';
}

function stateOf({ halted, outage, hasUnsavedStop }: Overview): string {
  if (halted) return hasUnsavedStop ? 'halted, but a restart may undo that' : 'halted';
  return outage ? `denying every call: ${label(outage)}` : 'running';
}

export function headline(overview: Overview): string {
  const { isDemo, cards, roles } = overview;
  const paused = roles.filter((role) => role.paused).length;
  const facts = [
    stateOf(overview),
    ...(cards.length > 0 ? [`${plural(cards.length, 'card')} waiting`] : []),
    ...(paused > 0 ? [`${plural(paused, 'role')} paused`] : []),
  ];
  return `${isDemo ? 'The Countersign demo' : 'Countersign'} is ${facts.join(', ')}`;
}

function cardItems({ cards }: Overview, actions: TrayActions): Item[] {
  const items = cards
    .slice(0, MOST_CARDS)
    .map(({ id, title }) => ({ label: label(title), click: () => actions.open({ screen: 'cards', id }) }));
  const more = {
    label: `${cards.length - MOST_CARDS} more…`,
    click: () => actions.open({ screen: 'cards' }),
  };
  return cards.length > MOST_CARDS ? [...items, more] : items;
}

function controlItems({ roles, unreadDrift, dial }: Overview, actions: TrayActions): Item[] {
  const items: Item[] = [];
  if (unreadDrift > 0) {
    items.push({ label: `Drift: ${unreadDrift} unread`, click: () => actions.open({ screen: 'drift' }) });
  }
  if (roles.length > 0) {
    const submenu: Item[] = roles.slice(0, MOST_ROLES).map(({ name, paused }) => ({
      label: `${paused ? 'Resume' : 'Pause'} ${label(name)}`,
      click: () => actions.setPaused(name, !paused),
    }));
    if (roles.length > MOST_ROLES)
      submenu.push({ label: 'More…', click: () => actions.open({ screen: 'roles' }) });
    items.push({ label: 'Roles', submenu });
  }
  if (dial) {
    // Not radio items: those would move at the click, and the dial only moves once its preview is accepted.
    const submenu = dial.settings.map((setting) => ({
      label: setting === dial.current ? `${setting} (current)` : `${setting}…`,
      enabled: setting !== dial.current,
      click: () => actions.open({ screen: 'company', id: setting }),
    }));
    items.push({ label: `Dial: ${dial.current}`, submenu });
  }
  return items;
}

function upgradeItems({ unsetSafeguards: unset = [] }: Overview, actions: TrayActions): Item[] {
  if (unset.length === 0) return [];
  const { title, lead, offer } = safeguardsOff(unset);
  const submenu: Item[] = [
    { label: lead, enabled: false },
    ...unset.map((kind) => ({ label: `• ${SAFEGUARD_WORDS[kind].title}`, enabled: false })),
    { type: 'separator' },
    { label: offer, click: () => actions.open({ screen: 'policy', id: 'upgrade' }) },
  ];
  return [{ label: title, submenu }];
}

export function trayMenu(overview: Overview, actions: TrayActions): Item[] {
  // INVARIANT: scripts rely on this being the first enabled item.
  const stop: Item = overview.halted
    ? { label: 'Resume', click: () => actions.resume() }
    : { label: 'Halt all agents', click: () => actions.halt() };
  const groups: Item[][] = [
    [{ label: headline(overview), enabled: false }, stop],
    cardItems(overview, actions),
    [...controlItems(overview, actions), ...upgradeItems(overview, actions)],
    [
      { label: 'Open Countersign', click: () => actions.open() },
      { label: overview.isDemo ? 'Quit the demo' : 'Quit…', click: () => actions.quit() },
    ],
  ];
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index === 0 ? group : [{ type: 'separator' }, ...group]));
}
