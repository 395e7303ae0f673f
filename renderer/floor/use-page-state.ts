import { useSyncExternalStore } from 'react';
import { listen } from '../ui/index.ts';

const reducedMotion = window.matchMedia('(prefers-reduced-motion: reduce)');

const watchMotion = (notify: () => void) => listen(reducedMotion, 'change', notify);
const watchVisibility = (notify: () => void) => listen(document, 'visibilitychange', notify);

export function useReducedMotion(): boolean {
  return useSyncExternalStore(watchMotion, () => reducedMotion.matches);
}

export function useVisible(): boolean {
  return useSyncExternalStore(watchVisibility, () => !document.hidden);
}
