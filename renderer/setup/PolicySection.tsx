import { useState, type ReactNode } from 'react';
import type { Status } from '../../main/protocol/status.ts';
import { plural } from '../../main/protocol/text.ts';
import { STARTER_SUMMARY, StarterButton } from '../policy/StarterButton.tsx';
import { UnsetNotice, UpgradeDialog } from '../policy/Upgrade.tsx';
import { Button, navigate, Panel } from '../ui/index.ts';

export function PolicySection({ status }: { status: Status }): ReactNode {
  const [isUpgrading, setUpgrading] = useState(false);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const { hasPolicy, roles, unsetSafeguards: unset } = status;
  if (!hasPolicy) {
    const description = `${STARTER_SUMMARY} Its day starts at midnight, ${timeZone}.`;
    return <Panel title="Policy" description={description} actions={<StarterButton />} />;
  }
  return (
    <>
      <Panel
        title="Policy"
        description={`A policy with ${plural(roles.length, 'role')} is in force.`}
        actions={<Button onClick={() => navigate({ screen: 'policy' })}>Open the policy</Button>}
      >
        {unset.length > 0 && <UnsetNotice unset={unset} onUpgrade={() => setUpgrading(true)} />}
      </Panel>
      {isUpgrading && <UpgradeDialog onClose={() => setUpgrading(false)} />}
    </>
  );
}
