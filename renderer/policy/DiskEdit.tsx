import { useState, type ReactNode } from 'react';
import type { PolicyEdit } from '../../main/protocol/policy.ts';
import { Button, ConfirmButton, invoke, navigate, Notice, useDiscardQuestion } from '../ui/index.ts';
import { ReviewDialog } from './ReviewDialog.tsx';
import { usePolicyDraft } from './use-policy-draft.ts';

interface DiskEditProps {
  edit: PolicyEdit;
  accepted: string;
  /** Another change waits to be saved, and would overwrite the edit. */
  isInTheWay?: boolean;
}

export function DiskEdit({ edit, accepted, isInTheWay }: DiskEditProps): ReactNode {
  // Held as it was when opened: if the file changes again meanwhile, accepting it is refused.
  const [reviewed, setReviewed] = useState<PolicyEdit>();
  const [problem] = edit.problems;
  const draft = usePolicyDraft();
  const discard = useDiscardQuestion(
    draft.text !== undefined && draft.text !== accepted && draft.text !== edit.text,
    'The editor holds changes of yours that are not saved. The text of policy.yaml would replace them.',
  );

  function mend(): void {
    discard.ask(() => {
      draft.keep(edit.text, accepted);
      navigate({ screen: 'policy', id: 'file' });
    });
  }

  return (
    <>
      <Notice
        tone="warning"
        title="policy.yaml was edited outside the app"
        actions={
          <>
            <ConfirmButton
              small
              label="Discard"
              question="Discard the edit?"
              onConfirm={() => invoke('policy.discardEdit', {})}
            >
              The file goes back to the policy in force. The edit is kept beside it, as
              policy.yaml.unaccepted.
            </ConfirmButton>
            <Button small onClick={() => (problem ? mend() : setReviewed(edit))}>
              {problem ? 'Mend it here' : 'Review the edit…'}
            </Button>
          </>
        }
      >
        {problem
          ? `It has a mistake on line ${problem.line}, so the policy that you accepted stays in force.`
          : 'It changes nothing until you accept it.'}
        {isInTheWay && ' Settle it first, because the change below would overwrite it.'}
      </Notice>
      {reviewed && (
        <ReviewDialog
          title="Accept the edit of policy.yaml?"
          text={reviewed.text}
          label="Accept the edit"
          onConfirm={() => invoke('policy.acceptEdit', { hash: reviewed.hash })}
          onClose={() => setReviewed(undefined)}
        />
      )}
      {discard.question}
    </>
  );
}
