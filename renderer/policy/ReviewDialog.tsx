import type { ComponentProps, ReactNode } from 'react';
import { ConfirmDialog, Loaded, PolicyChange, useCommand } from '../ui/index.ts';

interface ReviewDialogProps extends Omit<ComponentProps<typeof ConfirmDialog>, 'children'> {
  text: string;
  /** What the policy does, in words. */
  children?: ReactNode;
}

/** The step before a whole policy comes into force: its diff, and what it would have changed. */
export function ReviewDialog({ text, children, ...dialog }: ReviewDialogProps): ReactNode {
  const preview = useCommand('policy.preview', { text });
  return (
    <ConfirmDialog {...dialog} wide disabled={!preview.data?.ok}>
      {children}
      <Loaded query={preview}>{(data) => <PolicyChange preview={data} />}</Loaded>
    </ConfirmDialog>
  );
}
