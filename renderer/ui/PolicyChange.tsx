import type { ReactNode } from 'react';
import { DiffView } from './DiffView.tsx';

/** What a policy change does, for the founder to read before agreeing to it. */
export function PolicyChange({ preview }: { preview: { diff: string } }): ReactNode {
  return <DiffView diff={preview.diff} />;
}
