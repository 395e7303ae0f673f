// The tray's icon and menu, as plain data.
import type { MenuItemConstructorOptions as Item } from 'electron';
import { SAFEGUARD_WORDS, type Safeguard } from '../../protocol/effects.ts';
import type { Route } from '../../protocol/events.ts';
import {
  areAllHalted,
  nameInSentence,
  OWN_GATE,
  OWN_GATE_NAME,
  type GateSummary,
} from '../../protocol/gates.ts';
import { clip, plural, visible } from '../../protocol/text.ts';
import { safeguardsOff } from '../../protocol/wording/safeguards-off.ts';
import type { IconState } from './icons.ts';

const MOST_CARDS = 8;
const MOST_ROLES = 40;

/** What the tray shows of one gate. */
export interface GateOverview {
  halted: boolean;
  /** Why every call is being denied. */
  outage?: string;
  /** A restart would undo the last halt, pause or revocation. */
  hasUnsavedStop?: boolean;
  cards: { id: string; title: string }[];
  roles: { name: string; paused: boolean }[];
  unreadDrift: number;
  /** Today has something that the founder missed, and has not marked as seen. */
  hasMissed?: boolean;
  /** Those that no policy in force sets. One that the founder set to `allow` is not among them. */
  unsetSafeguards?: Safeguard[];
  /** Absent unless a company is founded. */
  dial?: { current: string; settings: string[] };
}

export type OtherGate = GateOverview & Omit<GateSummary, 'waiting'>;

/** This computer's own gate, and the others. */
export interface Overview extends GateOverview {
  isDemo: boolean;
  others?: OtherGate[];
}

export interface TrayActions {
  /** Every gate. */
  halt(): void;
  /** Every gate, unless one is named. */
  resume(gate?: string): void;
  setPaused(role: string, paused: boolean, gate?: string): void;
  open(route?: Route): void;
  quit(): void;
}

/** A single ampersand would vanish from a label and underline the next letter. */
function label(text: string): string {
  return clip(visible(text), 64).replaceAll('&', '&&');
}

/** The waiting cards of every gate. Once there are several gates, each title starts with its own. */
export function cardsOf({
  cards,
  others = [],
}: Overview): (GateOverview['cards'][number] & { gate?: string })[] {
  if (others.length === 0) return cards;
  return [{ cards, id: OWN_GATE, name: OWN_GATE_NAME }, ...others].flatMap((gate) =>
    gate.cards.map(({ id, title }) => ({ id, title: `[${gate.name}] ${title}`, gate: gate.id })),
  );
}

/** The red icon says that no agent can work, so a gate that still runs, or may, keeps it away. */
export function iconStateOf(overview: Overview): IconState {
  const gates: (GateOverview & { isHaltOwed?: boolean })[] = [overview, ...(overview.others ?? [])];
  if (gates.every(({ halted, outage }) => halted || outage)) return 'halted';
  if (cardsOf(overview).length > 0) return 'waiting';
  return gates.some((gate) => gate.hasMissed || gate.halted || gate.outage || gate.isHaltOwed)
    ? 'marked'
    : 'running';
}

function stateOf({
  halted,
  outage,
  hasUnsavedStop,
  problem,
  isHaltOwed,
}: GateOverview & Partial<OtherGate>): string {
  if (isHaltOwed) return 'NOT halted: not reached';
  if (problem) return 'not reached';
  if (halted) return hasUnsavedStop ? 'halted, but a restart may undo that' : 'halted';
  return outage ? `denying every call: ${label(outage)}` : 'running';
}

export function headline(overview: Overview): string {
  const { isDemo, roles, others = [] } = overview;
  const cards = cardsOf(overview);
  const paused = roles.filter((role) => role.paused).length;
  const facts = [
    others.length > 0 ? `${stateOf(overview)} here` : stateOf(overview),
    ...others.map((gate) => `${label(gate.name)} is ${stateOf(gate)}`),
    ...(cards.length > 0 ? [`${plural(cards.length, 'card')} waiting`] : []),
    ...(paused > 0 ? [`${plural(paused, 'role')} paused`] : []),
  ];
  return `${isDemo ? 'The Countersign demo' : 'Countersign'} is ${facts.join(', ')}`;
}

function cardItems(overview: Overview, actions: TrayActions): Item[] {
  const cards = cardsOf(overview);
  const items = cards.slice(0, MOST_CARDS).map(({ title, ...place }) => ({
    label: label(title),
    click: () => actions.open({ screen: 'cards', ...place }),
  }));
  const more = {
    label: `${cards.length - MOST_CARDS} more…`,
    click: () => actions.open({ screen: 'cards', gate: cards[MOST_CARDS]?.gate }),
  };
  return cards.length > MOST_CARDS ? [...items, more] : items;
}

function controlItems({ roles, unreadDrift, dial }: GateOverview, actions: TrayActions): Item[] {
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

function upgradeItems({ unsetSafeguards: unset = [] }: GateOverview, actions: TrayActions): Item[] {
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

function missedItems({ hasMissed, others = [] }: Overview, actions: TrayActions): Item[] {
  const own = { hasMissed, id: OWN_GATE, name: others.length > 0 ? OWN_GATE_NAME : undefined };
  return [own, ...others]
    .filter((gate) => gate.hasMissed)
    .map(({ id, name }) => ({
      label: name ? label(`Something was missed on ${nameInSentence(name)}`) : 'Something was missed',
      click: () => actions.open({ screen: 'today', gate: id }),
    }));
}

function otherGateItem(gate: OtherGate, actions: TrayActions): Item {
  const there: TrayActions = {
    ...actions,
    setPaused: (role, paused) => actions.setPaused(role, paused, gate.id),
    open: (route) => actions.open({ screen: 'cards', ...route, gate: gate.id }),
  };
  const submenu: Item[] = [
    ...(gate.problem ? [{ label: label(gate.problem), enabled: false }] : []),
    { label: 'Open', click: () => there.open() },
    ...(gate.halted ? [{ label: 'Resume only this gate', click: () => actions.resume(gate.id) }] : []),
    ...controlItems(gate, there),
    ...upgradeItems(gate, there),
  ];
  const drift = gate.unreadDrift > 0 ? `, ${gate.unreadDrift} unread in Drift` : '';
  return { label: `${label(gate.name)}: ${stateOf(gate)}${drift}`, submenu };
}

export function trayMenu(overview: Overview, actions: TrayActions): Item[] {
  const { halted, others = [] } = overview;
  const isAllHalted = halted && areAllHalted(others);
  const resumeOwn: Item = { label: 'Resume this computer', click: () => actions.resume(OWN_GATE) };
  // INVARIANT: scripts rely on this being the first enabled item.
  const stop: Item = isAllHalted
    ? { label: 'Resume', click: () => actions.resume() }
    : { label: 'Halt all agents', click: () => actions.halt() };
  const groups: Item[][] = [
    [{ label: headline(overview), enabled: false }, stop, ...(halted && !isAllHalted ? [resumeOwn] : [])],
    [...cardItems(overview, actions), ...missedItems(overview, actions)],
    [...controlItems(overview, actions), ...upgradeItems(overview, actions)],
    others.map((gate) => otherGateItem(gate, actions)),
    [
      { label: 'Open Countersign', click: () => actions.open() },
      { label: overview.isDemo ? 'Quit the demo' : 'Quit…', click: () => actions.quit() },
    ],
  ];
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index === 0 ? group : [{ type: 'separator' }, ...group]));
}
