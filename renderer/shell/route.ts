import { useSyncExternalStore } from 'react';
import type { Route, Screen } from '../../main/protocol/window.ts';
import { navigate, useEvents } from '../ui/index.ts';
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

export function useRoute(): Route {
  useEvents((event) => {
    if (event.type === 'navigate') navigate(event.route);
  });
  return parseRoute(useSyncExternalStore(onHashChange, () => window.location.hash));
}
