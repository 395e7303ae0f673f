import { useEffect, useState, type ReactNode } from 'react';
import type { Route } from '../../main/protocol/events.ts';
import { desktop, DiscardQuestion, hashOf, navigate, useHasUnsavedWork } from '../ui/index.ts';
import { useRoute } from './route.ts';

interface GuardedRoute {
  route: Route;
  /** Changes when work is discarded. As a key, it closes the dialogs that held the work. */
  discards: number;
  question: ReactNode;
}

/** The route to show. While there is unsaved work it stays, and the window stays open, until the founder agrees. */
export function useGuardedRoute(): GuardedRoute {
  const wanted = useRoute();
  const hasUnsavedWork = useHasUnsavedWork();
  const [route, setRoute] = useState(wanted);
  const [discards, setDiscards] = useState(0);
  const [closing, setClosing] = useState<'asked' | 'agreed'>();
  const isLeaving = hashOf(wanted) !== hashOf(route);
  if (isLeaving && !hasUnsavedWork) setRoute(wanted);

  useEffect(() => {
    if (closing === 'agreed') return void desktop('closeWindow', {});
    if (!hasUnsavedWork) return;
    function holdOpen(event: BeforeUnloadEvent): void {
      event.preventDefault();
      setClosing('asked');
    }
    window.addEventListener('beforeunload', holdOpen);
    return () => window.removeEventListener('beforeunload', holdOpen);
  }, [hasUnsavedWork, closing]);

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
