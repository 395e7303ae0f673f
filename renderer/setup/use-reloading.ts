import { useEffect } from 'react';

const RELOAD_MILLISECONDS = 2000;

/** Asks again every few seconds while the window shows, for what changes on disk with no event. */
export function useReloading(reload: () => void): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), RELOAD_MILLISECONDS);
    return () => clearInterval(timer);
  }, [reload]);
}
