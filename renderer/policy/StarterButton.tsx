import type { ReactNode } from 'react';
import { Button, ErrorNotice, invoke, useAction } from '../ui/index.ts';
import { ReviewDialog } from './ReviewDialog.tsx';

export const STARTER_SUMMARY =
  'The starter policy lets everyday work run. It asks you before a call that publishes, destroys, discards work, reads credentials, runs downloaded code or changes the machine.';

export function StarterButton({ primary }: { primary?: boolean }): ReactNode {
  const starter = useAction(() => invoke('policy.starter', {}));
  const text = starter.result?.text;
  return (
    <>
      <Button variant={primary ? 'primary' : 'plain'} pending={starter.pending} onClick={() => starter.run()}>
        Use the starter policy…
      </Button>
      <ErrorNotice error={starter.error} />
      {text && (
        <ReviewDialog
          title="The starter policy"
          text={text}
          label="Put it in force"
          onConfirm={() => invoke('policy.save', { text })}
          onClose={starter.reset}
        >
          <p>{STARTER_SUMMARY} You can change each of those afterwards, with a switch.</p>
        </ReviewDialog>
      )}
    </>
  );
}
