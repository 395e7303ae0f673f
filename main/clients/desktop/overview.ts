import type { ServiceClient } from '../../gate/service.ts';
import type { Overview } from './tray-menu.ts';

async function readGate(service: ServiceClient): Promise<Partial<Overview>> {
  const [status, cards] = await Promise.all([service.invoke('status', {}), service.invoke('cards.list', {})]);
  return {
    halted: status.halted,
    outage: status.outage?.cause,
    hasUnsavedStop: status.unsavedStop !== undefined,
    cards: cards.map(({ id, title }) => ({ id, title })),
    roles: status.roles.map(({ name, paused }) => ({ name, paused })),
  };
}

async function readDial(service: ServiceClient): Promise<Partial<Overview>> {
  const { company, settings } = await service.invoke('company.status', {});
  return { dial: company && { current: company.setting, settings: settings.map(({ setting }) => setting) } };
}

async function readDrift(service: ServiceClient): Promise<Partial<Overview>> {
  return { unreadDrift: await service.invoke('mandate.unread', {}) };
}

const PARTS = [
  { topics: ['mandate'], read: readDrift },
  { topics: ['status', 'cards', 'policy'], read: readGate },
  { topics: ['company', 'policy'], read: readDial },
];

/** The topics of `changed` events after which the overview may differ. */
export const OVERVIEW_TOPICS = [...new Set(PARTS.flatMap(({ topics }) => topics))];

/** Reads again what `topics` touch. A part that fails is left out, since the tray must still offer Halt. */
export async function readChanges(service: ServiceClient, topics: string[]): Promise<Partial<Overview>> {
  const reads = PARTS.filter((part) => part.topics.some((topic) => topics.includes(topic))).map(({ read }) =>
    read(service).catch((error: unknown) => console.error('Part of the tray is out of date:', error)),
  );
  return Object.assign({}, ...(await Promise.all(reads)));
}
