import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Modal } from './Modal.tsx';

interface DiscardQuestionProps {
  onKeep: () => void;
  onDiscard: () => void;
  /** What would be lost. */
  children?: ReactNode;
}

/** The one question that comes before typed work is lost. Enter and Escape both keep the work. */
export function DiscardQuestion({ onKeep, onDiscard, children }: DiscardQuestionProps): ReactNode {
  return (
    <Modal
      title="Discard your changes?"
      onEscape={onKeep}
      buttons={
        <>
          <Button variant="danger" onClick={onDiscard}>
            Discard changes
          </Button>
          <Button variant="primary" data-default onClick={onKeep}>
            Keep editing
          </Button>
        </>
      }
    >
      <p>{children ?? 'What you typed has not been saved.'}</p>
    </Modal>
  );
}

interface Discarding {
  /** Runs `action` at once if nothing is unsaved, and otherwise once the founder has agreed. */
  ask: (action: () => unknown) => void;
  /** Render this anywhere. */
  question: ReactNode;
}

/** For an action that replaces or drops typed work. `loss` is a sentence that says what would be lost. */
export function useDiscardQuestion(isUnsaved: boolean, loss?: ReactNode): Discarding {
  const [waiting, setWaiting] = useState<{ action: () => unknown }>();

  function discard(): void {
    setWaiting(undefined);
    waiting?.action();
  }

  return {
    ask: (action) => void (isUnsaved ? setWaiting({ action }) : action()),
    question: waiting && (
      <DiscardQuestion onKeep={() => setWaiting(undefined)} onDiscard={discard}>
        {loss}
      </DiscardQuestion>
    ),
  };
}
