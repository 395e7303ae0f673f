import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import type { Route, Screen } from '../../main/protocol/events.ts';
import { pageQuery } from '../../main/protocol/gates.ts';
import {
  desktop,
  DiscardQuestion,
  hashOf,
  listen,
  navigate,
  subscribe,
  useHasUnsavedWork,
} from '../ui/index.ts';
import { SCREENS } from './screens.ts';

function parseRoute(hash: string): Route {
  const [screen = '', id, gate] = hash.slice(1).split('/');
  if (!Object.hasOwn(SCREENS, screen)) return { screen: 'cards' };
  return { screen: screen as Screen, id: id ? decodeURIComponent(id) : undefined, gate };
}

const watchHash = (notify: () => void) => listen(window, 'hashchange', notify);

// This listens from the moment that the page loads, since a move can arrive before the first render.
subscribe((event) => event.type === 'navigate' && navigate(event.route));

interface GuardedRoute {
  /** With a `gate`, the page is about to be replaced by that gate's, and no screen is to be shown. */
  route: Route;
  /** Changes when work is discarded. As a key, it closes the dialogs that held the work. */
  discards: number;
  question: ReactNode;
}

/** The route to show. While there is unsaved work it stays, and so do the window and its gate, until the founder agrees. */
export function useGuardedRoute(): GuardedRoute {
  const wanted = parseRoute(useSyncExternalStore(watchHash, () => window.location.hash));
  const hasUnsavedWork = useHasUnsavedWork();
  const [route, setRoute] = useState(wanted);
  const [discards, setDiscards] = useState(0);
  const [closing, setClosing] = useState<'asked' | 'agreed'>();
  const isLeaving = hashOf(wanted) !== hashOf(route);
  if (isLeaving && !hasUnsavedWork) setRoute(wanted);

  useEffect(() => {
    if (closing === 'agreed') return void desktop('closeWindow', {});
    if (!hasUnsavedWork) return;
    return listen(window, 'beforeunload', (event) => {
      event.preventDefault();
      setClosing('asked');
    });
  }, [hasUnsavedWork, closing]);

  useEffect(() => {
    const { gate, ...place } = route;
    if (gate && !hasUnsavedWork)
      window.location.replace(window.location.pathname + pageQuery(gate) + hashOf(place));
  }, [route, hasUnsavedWork]);

  function keep(): void {
    setClosing(undefined);
    navigate(route);
  }

  function discard(): void {
    if (closing) return setClosing('agreed');
    setDiscards(discards + 1);
    setRoute(wanted);
  }

  const isAsking = closing === 'asked' || (isLeaving && hasUnsavedWork);
  return { route, discards, question: isAsking && <DiscardQuestion onKeep={keep} onDiscard={discard} /> };
}
