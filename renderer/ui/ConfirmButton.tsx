import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { ErrorNotice } from './feedback.tsx';
import { useAction } from './use-action.ts';

interface ConfirmButtonProps extends Omit<ButtonProps, 'onClick'> {
  label: string;
  question: string;
  onConfirm: () => Promise<unknown>;
  /** What will follow from it. */
  children: ReactNode;
}

/** A button for what cannot be taken back. */
export function ConfirmButton({
  label,
  question,
  onConfirm,
  children,
  ...button
}: ConfirmButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const confirm = useAction(async () => {
    await onConfirm();
    setAsking(false);
  });

  function ask(): void {
    confirm.reset();
    setAsking(true);
  }

  return (
    <>
      <Button {...button} onClick={ask}>
        {label}
      </Button>
      {asking && (
        <Dialog
          title={question}
          onClose={() => setAsking(false)}
          actions={
            <Button variant="primary" pending={confirm.pending} onClick={() => confirm.run()}>
              {label}
            </Button>
          }
        >
          <p>{children}</p>
          <ErrorNotice error={confirm.error} />
        </Dialog>
      )}
    </>
  );
}
