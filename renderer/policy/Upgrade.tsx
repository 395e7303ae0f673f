// What a policy without safeguards leaves open, and the offer to turn them on.
import { useState, type ReactNode } from 'react';
import { SAFEGUARD_WORDS, type Safeguard } from '../../main/protocol/safeguards.ts';
import { safeguardsOff } from '../../main/protocol/wording/safeguards-off.ts';
import { Button, Checkbox, Notice, useCommand } from '../ui/index.ts';
import { ChangeDialog } from './ChangeDialog.tsx';

export function UpgradeDialog({ onClose }: { onClose: () => void }): ReactNode {
  const view = useCommand('safeguards.show', {}).data;
  const [keepsGlobs, setKeepsGlobs] = useState(false);
  if (!view) return null;
  // Where the founder allows publishing, the old rule is all that asks about it, so it stays.
  const canDropGlobs = view.hasOldGlobs && view.everyone.own.publishes !== 'allow';
  return (
    <ChangeDialog
      title="Turn on the safeguards?"
      label="Turn them on"
      intent={{ kind: 'upgrade', dropGlobs: canDropGlobs && !keepsGlobs }}
      onClose={onClose}
    >
      {canDropGlobs && (
        <Checkbox
          label="Remove the rule shell-publishes, which the safeguards replace"
          hint="It goes by a command’s text, so it also asks about a commit message that mentions “git push”."
          checked={!keepsGlobs}
          onChange={(drops) => setKeepsGlobs(!drops)}
        />
      )}
    </ChangeDialog>
  );
}

export function UnsetNotice({ unset, onUpgrade }: { unset: Safeguard[]; onUpgrade: () => void }): ReactNode {
  if (unset.length === 0) return null;
  const { title, lead, offer } = safeguardsOff(unset);
  const upgrade = (
    <Button small onClick={onUpgrade}>
      {offer}
    </Button>
  );
  return (
    <Notice tone="warning" title={title} actions={upgrade}>
      <p>{lead}</p>
      <ul className="unset-safeguards">
        {unset.map((kind) => (
          <li key={kind}>{SAFEGUARD_WORDS[kind].title}</li>
        ))}
      </ul>
    </Notice>
  );
}
