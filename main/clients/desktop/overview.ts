// Reads from the gate what the tray shows.
import type { GateClient } from '../../protocol/client.ts';
import type { Topic } from '../../protocol/events.ts';
import { headlineOf } from '../../protocol/wording/card-lead.ts';
import type { GateOverview } from './tray-menu.ts';

async function readStatus(gate: GateClient): Promise<Partial<GateOverview>> {
  const [status, cards] = await Promise.all([gate.invoke('status', {}), gate.invoke('cards.list', {})]);
  return {
    halted: status.halted,
    outage: status.outage?.cause,
    hasUnsavedStop: status.unsavedStop !== undefined,
    cards: cards.map((card) => ({ id: card.id, title: headlineOf(card) })),
    unsetSafeguards: status.unsetSafeguards,
    roles: status.roles.map(({ name, paused }) => ({ name, paused })),
  };
}

async function readDial(gate: GateClient): Promise<Partial<GateOverview>> {
  const { company, settings } = await gate.invoke('company.status', {});
  return { dial: company && { current: company.setting, settings: settings.map(({ setting }) => setting) } };
}

async function readDrift(gate: GateClient): Promise<Partial<GateOverview>> {
  return { unreadDrift: await gate.invoke('mandate.unread', {}) };
}

async function readMissed(gate: GateClient): Promise<Partial<GateOverview>> {
  return { hasMissed: (await gate.invoke('today.missed', {})).since !== undefined };
}

const READERS: { topics: Topic[]; read: typeof readStatus }[] = [
  { topics: ['mandate'], read: readDrift },
  { topics: ['today'], read: readMissed },
  { topics: ['status', 'cards', 'policy'], read: readStatus },
  { topics: ['company', 'policy'], read: readDial },
];

/** The topics of `changed` events after which the overview may differ. */
export const OVERVIEW_TOPICS = [...new Set(READERS.flatMap(({ topics }) => topics))];

/** Reads again what `topics` touch. A part that fails is left out, since the tray must still offer Halt. */
export async function readChanges(gate: GateClient, topics: Topic[]): Promise<Partial<GateOverview>> {
  const reads = READERS.filter((reader) => reader.topics.some((topic) => topics.includes(topic))).map(
    ({ read }) =>
      read(gate).catch((error: unknown) => console.error('Part of the tray is out of date:', error)),
  );
  return Object.assign({}, ...(await Promise.all(reads)));
}
