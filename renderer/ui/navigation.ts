import type { Route } from '../../main/protocol/events.ts';

/** What the shell passes to every screen: the `id` of its route. */
export interface ScreenProps {
  id?: string;
}

export function hashOf({ screen, id }: Route): string {
  return id === undefined ? `#${screen}` : `#${screen}/${encodeURIComponent(id)}`;
}

export function navigate(route: Route): void {
  window.location.hash = hashOf(route);
}
