import { useState } from 'react';

const KEY = 'policy-draft';

/** Unsaved text. It outlives the screen and the window, and is only ever a proposal. */
export function useDraft(): [string | undefined, (draft: string | undefined) => void] {
  const [draft, setDraft] = useState(() => localStorage.getItem(KEY) ?? undefined);
  function keep(text: string | undefined): void {
    setDraft(text);
    if (text === undefined) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, text);
  }
  return [draft, keep];
}
