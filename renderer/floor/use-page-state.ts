import { useSyncExternalStore } from 'react';

const reducedMotion = window.matchMedia('(prefers-reduced-motion: reduce)');

const watching =
  (target: EventTarget, event: string) =>
  (notify: () => void): (() => void) => {
    target.addEventListener(event, notify);
    return () => target.removeEventListener(event, notify);
  };
const watchMotion = watching(reducedMotion, 'change');
const watchVisibility = watching(document, 'visibilitychange');

export function useReducedMotion(): boolean {
  return useSyncExternalStore(watchMotion, () => reducedMotion.matches);
}

export function useVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => !document.hidden);
}
