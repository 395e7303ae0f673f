// Typed work either outlives its screen as a draft, or is declared so that the shell asks before leaving it.
import { useEffect, useSyncExternalStore } from 'react';
import { pageQuery } from '../../main/protocol/gates.ts';
import { PAGE_GATE } from './navigation.ts';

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

export interface Draft {
  /** Undefined when nothing has been changed. */
  text: string | undefined;
  /** The text that the founder began from, which tells whether saving would undo a change made elsewhere. */
  base: string | undefined;
  keep: (text: string, base: string | undefined) => void;
  drop: () => void;
}

function store(key: string, text: string | undefined): void {
  if (text === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
  announce();
}

/**
 * Text that outlives the screen, the window and the app. It is kept unencrypted in the data folder, so it must
 * never hold a secret. Each gate has its own. A draft that the first release kept has no base.
 */
export function useDraft(name: string): Draft {
  const key = pageQuery(PAGE_GATE) + name;
  const baseKey = `${key}:base`;
  function set(text?: string, base?: string): void {
    store(key, text);
    store(baseKey, base);
  }
  return {
    text: useSyncExternalStore(subscribe, () => localStorage.getItem(key) ?? undefined),
    base: useSyncExternalStore(subscribe, () => localStorage.getItem(baseKey) ?? undefined),
    keep: (text, base) => (text === base ? set() : set(text, base)),
    drop: () => set(),
  };
}
