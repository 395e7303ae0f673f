import type { ReactNode } from 'react';
import { ConfirmDialog, invoke, Loaded, PolicyChange, useCommand, useGateQuery } from '../ui/index.ts';
import { ChangeSummary } from './ChangeSummary.tsx';
import { DiskEdit } from './DiskEdit.tsx';
import { propose, type Intent } from './proposal.ts';
import './policy.css';

export interface Change {
  title: string;
  label: string;
  intent: Intent;
  /** A note or a choice that goes with the change. */
  children?: ReactNode;
}

interface ChangeDialogProps extends Change {
  onClose: () => void;
  onSaved?: () => void;
}

async function review(intent: Intent) {
  const proposal = await propose(intent);
  return { proposal, preview: await invoke('policy.preview', { text: proposal.text }) };
}

/**
 * The step before a safeguard or a rule changes. If another policy comes into force meanwhile, the change is worked
 * out again on that one, so that saving never undoes it.
 */
export function ChangeDialog({ intent, onSaved, children, ...dialog }: ChangeDialogProps): ReactNode {
  const query = useGateQuery(['policy.review', intent], () => review(intent), { keepPrevious: true });
  const { edit, text: accepted = '' } = useCommand('policy.show', {}).data ?? {};
  const ready = query.error || query.isPrevious || edit ? undefined : query.data;

  async function save(): Promise<void> {
    if (!ready) return;
    const { text, basedOn } = ready.proposal;
    await invoke('policy.save', { text, basedOn });
    onSaved?.();
  }

  return (
    <ConfirmDialog
      {...dialog}
      wide
      disabled={!ready?.preview.ok || ready.proposal.changesNothing}
      onConfirm={save}
    >
      {edit && <DiskEdit edit={edit} accepted={accepted} isInTheWay />}
      <Loaded query={query}>
        {({ proposal, preview }) => (
          <>
            {(intent.kind !== 'confine' || proposal.changesNothing) && <ChangeSummary proposal={proposal} />}
            {children}
            {!proposal.changesNothing && <PolicyChange preview={preview} foldsDiff />}
          </>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
