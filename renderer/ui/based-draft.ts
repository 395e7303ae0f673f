import { useDraft } from './unsaved-work.ts';

export interface BasedDraft {
  /** Undefined when nothing has been changed. */
  text: string | undefined;
  /** The text that the founder began from. Undefined for a draft that the first release kept. */
  base: string | undefined;
  keep: (text: string, base: string | undefined) => void;
  drop: () => void;
}

/** A draft of a text that can also change elsewhere. Its base tells whether saving it would undo such a change. */
export function useBasedDraft(key: string): BasedDraft {
  const [text, setText] = useDraft(key);
  const [base, setBase] = useDraft(`${key}:base`);
  function store(newText?: string, newBase?: string): void {
    setText(newText);
    setBase(newBase);
  }
  return {
    text,
    base,
    keep: (newText, newBase) => (newText === newBase ? store() : store(newText, newBase)),
    drop: () => store(),
  };
}
