import type { Route } from '../../main/protocol/events.ts';
import { gateOfPage } from '../../main/protocol/gates.ts';

/** What the shell passes to every screen: the `id` of its route. */
export interface ScreenProps {
  id?: string;
}

/** The gate that this page is about. Moving to another loads the page anew, so that nothing of one shows under another's name. */
export const PAGE_GATE = gateOfPage(window.location.href);

export function hashOf({ screen, id, gate = PAGE_GATE }: Route): string {
  if (gate !== PAGE_GATE) return `#${screen}/${encodeURIComponent(id ?? '')}/${gate}`;
  return id === undefined ? `#${screen}` : `#${screen}/${encodeURIComponent(id)}`;
}

export function navigate(route: Route): void {
  window.location.hash = hashOf(route);
}
