import type { ReactNode } from 'react';
import { ConfirmDialog, Loaded, PolicyChange, useCommand } from '../ui/index.ts';

interface ReviewDialogProps {
  title: string;
  text: string;
  label: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

/** The step before any policy comes into force: its diff, and what it would have changed. */
export function ReviewDialog({ text, ...dialog }: ReviewDialogProps): ReactNode {
  const preview = useCommand('policy.preview', { text });
  return (
    <ConfirmDialog {...dialog} wide disabled={!preview.data?.ok}>
      <Loaded query={preview}>{(data) => <PolicyChange preview={data} />}</Loaded>
    </ConfirmDialog>
  );
}
