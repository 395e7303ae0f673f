import type { ReactNode } from 'react';
import { Button, Dialog, ErrorNotice, Loaded, PolicyChange, useAction, useCommand } from '../ui/index.ts';

interface ReviewDialogProps {
  title: string;
  text: string;
  confirmLabel: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

/** The step before any policy comes into force: its diff, and what it would have changed. */
export function ReviewDialog({
  title,
  text,
  confirmLabel,
  onConfirm,
  onClose,
}: ReviewDialogProps): ReactNode {
  const preview = useCommand('policy.preview', { text });
  const confirm = useAction(async () => {
    await onConfirm();
    onClose();
  });
  return (
    <Dialog
      title={title}
      wide
      onClose={onClose}
      actions={
        <Button
          variant="primary"
          disabled={!preview.data?.ok}
          pending={confirm.pending}
          onClick={() => confirm.run()}
        >
          {confirmLabel}
        </Button>
      }
    >
      <ErrorNotice error={confirm.error} />
      <Loaded query={preview}>{(data) => <PolicyChange preview={data} />}</Loaded>
    </Dialog>
  );
}
