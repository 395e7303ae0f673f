import { useSyncExternalStore } from 'react';
import type { Route, Screen } from '../../main/protocol/events.ts';
import { navigate, subscribe } from '../ui/index.ts';
import { SCREENS } from './screens.ts';

function parseRoute(hash: string): Route {
  const [screen = '', id] = hash.slice(1).split('/');
  if (!Object.hasOwn(SCREENS, screen)) return { screen: 'cards' };
  return { screen: screen as Screen, id: id ? decodeURIComponent(id) : undefined };
}

function onHashChange(listener: () => void): () => void {
  window.addEventListener('hashchange', listener);
  return () => window.removeEventListener('hashchange', listener);
}

// This listens from the moment that the page loads, since a move can arrive before the first render.
subscribe((event) => event.type === 'navigate' && navigate(event.route));

export function useRoute(): Route {
  return parseRoute(useSyncExternalStore(onHashChange, () => window.location.hash));
}
