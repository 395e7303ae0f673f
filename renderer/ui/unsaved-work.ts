// Typed work either outlives its screen as a draft, or is declared so that the shell asks before leaving it.
import { useEffect, useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
let unsavedCount = 0;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function announce(): void {
  for (const listener of listeners) listener();
}

/** While `isUnsaved`, the shell asks before it shows another route or lets the window close. */
export function useUnsavedWork(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    unsavedCount += 1;
    announce();
    return () => {
      unsavedCount -= 1;
      announce();
    };
  }, [isUnsaved]);
}

export function useHasUnsavedWork(): boolean {
  return useSyncExternalStore(subscribe, () => unsavedCount > 0);
}

/**
 * Text that outlives the screen, the window and the app, until it is set to undefined. It is kept unencrypted
 * in the data folder, so it must never hold a secret.
 */
export function useDraft(key: string): [string | undefined, (draft: string | undefined) => void] {
  const draft = useSyncExternalStore(subscribe, () => localStorage.getItem(key) ?? undefined);
  function keep(text: string | undefined): void {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    announce();
  }
  return [draft, keep];
}
