import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { Button } from './Button.tsx';
import { useDiscardQuestion } from './DiscardQuestion.tsx';
import { Modal } from './Modal.tsx';
import { useUnsavedWork } from './unsaved-work.ts';

const TEXT_FIELDS = 'input:not([type=checkbox], [type=radio], [type=range], [type=search])';

export interface DialogProps {
  title: string;
  onClose: () => void;
  /** Buttons to put after Cancel. Without any, Cancel reads "Close". */
  actions?: ReactNode;
  /**
   * Whether closing would lose typed work. If it is left out, a dialog with actions counts as unsaved once
   * one of its text fields has been typed in.
   */
  unsaved?: boolean;
  wide?: boolean;
  children: ReactNode;
}

/** Escape and Cancel close it. They ask first if it holds typed work, as do leaving the screen and the window. */
export function Dialog({ title, onClose, actions, unsaved, wide, children }: DialogProps): ReactNode {
  const [wasTypedIn, setTypedIn] = useState(false);
  const isUnsaved = unsaved ?? (wasTypedIn && Boolean(actions));
  const discard = useDiscardQuestion(isUnsaved);
  const close = (): void => discard.ask(onClose);
  useUnsavedWork(isUnsaved);

  function noteTyping({ target }: SyntheticEvent): void {
    if (target instanceof Element && target.matches(TEXT_FIELDS)) setTypedIn(true);
  }

  return (
    <>
      <Modal
        title={title}
        wide={wide}
        onEscape={close}
        onChange={noteTyping}
        buttons={
          <>
            <Button onClick={close}>{actions ? 'Cancel' : 'Close'}</Button>
            {actions}
          </>
        }
      >
        {children}
      </Modal>
      {discard.question}
    </>
  );
}
