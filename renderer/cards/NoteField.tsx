import { useEffect, useRef, useState, type ReactNode, type Ref } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import { invoke, TextField } from '../ui/index.ts';

/** Both commands fail only for a card that has just gone, and the screen says that by itself. */
const ignore = (): void => undefined;

/**
 * The founder's note for the agent. The gate keeps it with the card as it is typed, so it goes with the answer
 * whichever button, window or notification gives that.
 */
export function NoteField({ card, ref }: { card: Card; ref?: Ref<HTMLInputElement> }): ReactNode {
  const { id } = card;
  const [note, setNote] = useState('');
  const edits = useRef(0);

  useEffect(() => {
    function load(): void {
      const editsBefore = edits.current;
      invoke('cards.note', { id }).then((kept) => edits.current === editsBefore && setNote(kept), ignore);
    }
    load();
    // It may have been changed in the other window meanwhile.
    window.addEventListener('focus', load);
    return () => window.removeEventListener('focus', load);
  }, [id]);

  // The agent of a queued call has moved on.
  if (card.kind !== 'call' || card.queued) return null;
  return (
    <TextField
      ref={ref}
      label="Note for the agent"
      hideLabel
      placeholder="Note for the agent (optional)"
      maxLength={1000}
      value={note}
      onChange={(text) => {
        edits.current++;
        setNote(text);
        invoke('cards.keepNote', { id, note: text }).catch(ignore);
      }}
    />
  );
}
