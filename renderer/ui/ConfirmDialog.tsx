import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { Dialog, type DialogProps } from './Dialog.tsx';
import { ErrorNotice } from './feedback.tsx';
import { useAction } from './use-action.ts';

interface ConfirmDialogProps extends Omit<DialogProps, 'actions'> {
  label: string;
  disabled?: boolean;
  onConfirm: () => Promise<unknown>;
}

/** A dialog with one action. It closes once that has succeeded, and otherwise shows why it failed. */
export function ConfirmDialog({
  label,
  disabled,
  onConfirm,
  children,
  ...dialog
}: ConfirmDialogProps): ReactNode {
  const { run, pending, error } = useAction(() => onConfirm().then(dialog.onClose));
  const button = (
    <Button variant="primary" disabled={disabled} pending={pending} onClick={() => run()}>
      {label}
    </Button>
  );
  return (
    <Dialog {...dialog} actions={button}>
      <ErrorNotice error={error} />
      {children}
    </Dialog>
  );
}
