import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { ConfirmDialog } from './ConfirmDialog.tsx';

interface ConfirmButtonProps extends Omit<ButtonProps, 'onClick'> {
  label: string;
  question: string;
  onConfirm: () => Promise<unknown>;
  /** What will follow from it. */
  children: ReactNode;
}

/** A button for what cannot be taken back. */
export function ConfirmButton(props: ConfirmButtonProps): ReactNode {
  const { label, question, onConfirm, children, ...button } = props;
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <ConfirmDialog title={question} label={label} onConfirm={onConfirm} onClose={() => setAsking(false)}>
          <p>{children}</p>
        </ConfirmDialog>
      )}
    </>
  );
}
