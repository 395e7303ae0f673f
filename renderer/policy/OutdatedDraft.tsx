import { applyPatch, createPatch } from 'diff';
import { useState, type ReactNode } from 'react';
import { Button, Dialog, DiffView, Notice } from '../ui/index.ts';

interface OutdatedDraftProps {
  /** The policy that was in force when the draft was begun. */
  base: string;
  text: string;
  accepted: string;
  /** Gives the draft that now stands on the policy in force. */
  onUpdate: (text: string) => void;
}

function CatchUpDialog(props: OutdatedDraftProps & { onClose: () => void }): ReactNode {
  const { base, text, accepted, onUpdate, onClose } = props;
  // Two lines of context place a change, and still let the two sets of changes lie close together.
  const merged = applyPatch(text, createPatch('policy.yaml', base, accepted, '', '', { context: 2 }));
  const actions = (
    <>
      <Button onClick={() => onUpdate(text)}>Keep my draft as it is</Button>
      {merged !== false && (
        <Button variant="primary" onClick={() => onUpdate(merged)}>
          Add it to my draft
        </Button>
      )}
    </>
  );
  return (
    <Dialog wide title="This came into force after you began" onClose={onClose} actions={actions}>
      <DiffView diff={createPatch('policy.yaml', base, accepted)} />
      <p>
        {merged === false && 'Your draft changes the same lines, so only you can bring the two together. '}
        Saving a draft that lacks this change undoes it.
      </p>
    </Dialog>
  );
}

/** Saving waits until the founder has seen what their draft would undo. */
export function OutdatedDraft(props: OutdatedDraftProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const open = (
    <Button small onClick={() => setOpen(true)}>
      See what changed…
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title="The policy has changed since you began this draft" actions={open}>
        Saving the draft as it is would undo that change.
      </Notice>
      {isOpen && <CatchUpDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
