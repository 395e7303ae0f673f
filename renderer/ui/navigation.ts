import type { Route } from '../../main/protocol/events.ts';
import { gateOfPage, pageQuery } from '../../main/protocol/gates.ts';

/** What the shell passes to every screen: the `id` of its route. */
export interface ScreenProps {
  id?: string;
}

/** The gate that this page is about. Moving to another loads the page anew, so that nothing of one shows under another's name. */
export const PAGE_GATE = gateOfPage(window.location.href);

/** The move to another gate that was last asked for. Unsaved work may have held it up. */
export const leaving: { for?: Route } = {};

export function hashOf({ screen, id }: Route): string {
  return id === undefined ? `#${screen}` : `#${screen}/${encodeURIComponent(id)}`;
}

export function navigate(route: Route): void {
  const { gate = PAGE_GATE } = route;
  leaving.for = gate === PAGE_GATE ? undefined : route;
  if (gate === PAGE_GATE) window.location.hash = hashOf(route);
  else window.location.assign(window.location.pathname + pageQuery(gate) + hashOf(route));
}
