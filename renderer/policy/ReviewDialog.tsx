import type { ComponentProps, ReactNode } from 'react';
import { ConfirmDialog, Loaded, PolicyChange, useCommand } from '../ui/index.ts';

type ReviewDialogProps = Omit<ComponentProps<typeof ConfirmDialog>, 'children'> & { text: string };

/** The step before any policy comes into force: its diff, and what it would have changed. */
export function ReviewDialog({ text, ...dialog }: ReviewDialogProps): ReactNode {
  const preview = useCommand('policy.preview', { text });
  return (
    <ConfirmDialog {...dialog} wide disabled={!preview.data?.ok}>
      <Loaded query={preview}>{(data) => <PolicyChange preview={data} />}</Loaded>
    </ConfirmDialog>
  );
}
