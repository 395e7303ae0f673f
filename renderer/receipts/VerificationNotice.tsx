import type { ReactNode } from 'react';
import type { Verification } from '../../main/protocol/receipt.ts';
import { SECRET_PLACES } from '../../main/protocol/secrets.ts';
import { plural } from '../../main/protocol/text.ts';
import { problemText, recordedLosses, verdictOf } from '../../main/protocol/wording/verification.ts';
import { Button, navigate, Notice } from '../ui/index.ts';

const SHOWN_PROBLEMS = 1000;

export function VerificationNotice(props: { verification: Verification; onDismiss: () => void }): ReactNode {
  const { verification, onDismiss } = props;
  const dismiss = <Button variant="quiet" small icon="close" aria-label="Dismiss" onClick={onDismiss} />;
  const losses = recordedLosses(verification).map((line, index) => <p key={index}>{line}</p>);
  const { problems, sealed, sealedIn = 'keychain', lostToDamage } = verification;
  if (problems.length === 0) {
    return (
      <Notice tone={lostToDamage > 0 ? 'warning' : 'good'} actions={dismiss}>
        <p>
          {verdictOf(verification)}{' '}
          {sealed
            ? `A key from ${SECRET_PLACES[sealedIn]} seals ${sealed.toLocaleString('en-US')} of them.`
            : 'It is not sealed by a keychain, so a program running as you could have rewritten all of it.'}
        </p>
        {losses}
      </Notice>
    );
  }
  return (
    <Notice
      tone="danger"
      title={`The receipts do not verify: ${plural(problems.length, 'problem')}`}
      actions={dismiss}
    >
      <ul className="receipt-problems" tabIndex={0} aria-label="Problems">
        {problems.slice(0, SHOWN_PROBLEMS).map(({ receipt, ...problem }, index) => (
          <li key={index}>
            {problemText(problem)}{' '}
            {receipt && (
              <Button variant="link" onClick={() => navigate({ screen: 'receipts', id: receipt })}>
                Open receipt {receipt}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {problems.length > SHOWN_PROBLEMS && (
        <p>
          These are the first. <code>countersign audit --verify</code> lists them all.
        </p>
      )}
      {losses}
    </Notice>
  );
}
