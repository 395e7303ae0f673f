import type { ReactNode } from 'react';
import type { Status } from '../../main/protocol/status.ts';
import { plural } from '../../main/protocol/text.ts';
import { StarterButton } from '../policy/StarterButton.tsx';
import { Button, navigate, Panel } from '../ui/index.ts';

export function PolicySection({ status }: { status: Status }): ReactNode {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return status.hasPolicy ? (
    <Panel
      title="Policy"
      description={`A policy with ${plural(status.roles.length, 'role')} is in force.`}
      actions={<Button onClick={() => navigate({ screen: 'policy' })}>Open the policy</Button>}
    />
  ) : (
    <Panel
      title="Policy"
      description={`The starter lets agents read and draft, and asks you before the common commands that push, publish or deploy. Its day starts at midnight, ${timeZone}.`}
      actions={<StarterButton />}
    />
  );
}
