import type { ReactNode } from 'react';
import { AgentText, Button, CopyButton, invoke, Notice, useAction, useCommand } from '../ui/index.ts';

/** Notes whose cards went before they could be sent. */
export function UnsentNotes(): ReactNode {
  const notes = useCommand('cards.unsentNotes', {}).data ?? [];
  const dismiss = useAction((id: string) => invoke('cards.dismissNote', { id }));
  // One at a time, so that a halt cannot bury the screen under them.
  const [first] = notes;
  if (!first) return null;
  const { id, title, note } = first;

  return (
    <Notice
      key={id}
      tone="warning"
      title={`Your note was not sent${notes.length > 1 ? ` (1 of ${notes.length})` : ''}`}
      actions={
        <>
          <CopyButton text={note} label="Copy the note" />
          <Button small onClick={() => dismiss.run(id)}>
            Dismiss
          </Button>
        </>
      }
    >
      <p>
        “<AgentText text={note} />”
      </p>
      <p className="muted small">Its card has gone: {title}.</p>
    </Notice>
  );
}
