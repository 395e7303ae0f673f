import { useState, type ReactNode } from 'react';
import type { PolicyEdit } from '../../main/protocol/policy.ts';
import { Button, ConfirmButton, invoke, Notice } from '../ui/index.ts';
import { ReviewDialog } from './ReviewDialog.tsx';

export function DiskEdit({ edit, onMend }: { edit: PolicyEdit; onMend: (text: string) => void }): ReactNode {
  // Held as it was when opened: if the file changes again meanwhile, accepting it is refused.
  const [reviewed, setReviewed] = useState<PolicyEdit>();
  const [problem] = edit.problems;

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
            <Button small onClick={() => (problem ? onMend(edit.text) : setReviewed(edit))}>
              {problem ? 'Mend it here' : 'Review the edit…'}
            </Button>
          </>
        }
      >
        {problem
          ? `It has a mistake on line ${problem.line}, so the policy that you accepted stays in force.`
          : 'It changes nothing until you accept it.'}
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
    </>
  );
}
