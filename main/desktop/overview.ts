import type { ServiceClient } from '../service/service.ts';
import type { Overview } from './tray-menu.ts';

/** The topics of `changed` events after which the overview may differ. */
export const OVERVIEW_TOPICS = ['status', 'cards', 'policy', 'company', 'mandate'];

export async function readOverview(service: ServiceClient, isDemo: boolean): Promise<Overview> {
  const [status, cards] = await Promise.all([service.invoke('status', {}), service.invoke('cards.list', {})]);
  return {
    isDemo,
    halted: status.halted,
    cards: cards.map(({ id, title }) => ({ id, title })),
    roles: status.roles.map(({ name, paused }) => ({ name, paused })),
    unreadDrift: 0,
  };
}
