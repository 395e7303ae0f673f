import type { ReactNode } from 'react';
import type { Confinement } from '../../main/protocol/confinement.ts';
import { confinementText } from '../../main/protocol/wording/confinement.ts';
import { Tag } from './tags.tsx';

/** Nothing for a job or a role whose shell commands run unconfined. */
export function ConfinementTag({ confinement }: { confinement: Confinement | undefined }): ReactNode {
  if (!confinement) return null;
  return (
    <Tag tone={confinement.obstacle ? 'danger' : 'accent'} title={confinementText(confinement)}>
      {confinement.obstacle ? 'commands denied' : 'confined'}
    </Tag>
  );
}
