import type { ReactNode } from 'react';
import type { MissedCard } from '../../main/protocol/card.ts';
import { reportIn } from '../../main/protocol/receipt.ts';
import { folderOf, leadOf } from '../../main/protocol/wording/card-lead.ts';
import { amountOf } from '../receipts/receipt-text.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  Facts,
  invoke,
  navigate,
  originText,
  Panel,
  RelativeTime,
  Row,
  Tag,
  useAction,
} from '../ui/index.ts';
import { ApproveButton } from './ApproveButton.tsx';
import { CallInput } from './CallInput.tsx';
import { Sentences } from './Lead.tsx';
import { useAnswerDelay } from './use-answer-delay.ts';

function MissedCall({ receipt, place }: { receipt: MissedCard; place: number }): ReactNode {
  const { id, tool, role, profile, cwd, input, lateAnswer } = receipt;
  const report = reportIn(receipt);
  const [first, ...others] = leadOf(report);
  const folder = folderOf({ cwd, report });
  // A card that expires pushes the others down, so a move starts the wait again.
  const delay = useAnswerDelay(String(place));
  const approve = useAction(() => invoke('grants.approveNext', { receipt_id: id }));
  const dismiss = useAction(() => invoke('cards.dismissMissed', { id }));

  return (
    <Panel
      title={<AgentText text={first ?? tool} />}
      description={
        <>
          <AgentText text={role ?? profile ?? ''} /> asked{' '}
          {first && (
            <>
              to run <AgentText text={tool} code />{' '}
            </>
          )}
          <RelativeTime at={receipt.ts} />
        </>
      }
      actions={
        <Button variant="quiet" small onClick={() => dismiss.run()}>
          Dismiss
        </Button>
      }
    >
      <Sentences sentences={others} />
      {input && <CallInput tool={tool} input={input} />}
      <Facts
        facts={{
          Folder: folder && <AgentText text={folder} code />,
          Amount: amountOf(receipt),
          From: originText(receipt),
        }}
      />
      <ErrorNotice error={approve.error} onDismiss={approve.reset} />
      <ErrorNotice error={dismiss.error} onDismiss={dismiss.reset} />
      <Row spread>
        <Button variant="link" onClick={() => navigate({ screen: 'receipts', id })}>
          Open its receipt
        </Button>
        {lateAnswer.state === 'used' && (
          <Button variant="link" onClick={() => navigate({ screen: 'receipts', id: lateAnswer.receiptId })}>
            An identical attempt has gone through since
          </Button>
        )}
        {lateAnswer.state === 'impossible' && <span className="muted small">{lateAnswer.reason}</span>}
        {lateAnswer.state === 'given' && <Tag tone="good">The next identical attempt will run, once</Tag>}
        {lateAnswer.state === 'possible' && (
          <ApproveButton variant="plain" delay={delay} onApprove={approve.run}>
            Approve the next identical attempt
          </ApproveButton>
        )}
      </Row>
    </Panel>
  );
}

/** Cards that ran out of time, newest first. */
export function Missed({ receipts }: { receipts: MissedCard[] }): ReactNode {
  const dismissAll = useAction(() => invoke('cards.dismissMissed', {}));

  return (
    <div className="missed stack gap-3">
      <Row spread>
        <p className="muted">These expired while you were away. None of them ran.</p>
        <Button small onClick={() => dismissAll.run()}>
          Dismiss all
        </Button>
      </Row>
      <ErrorNotice error={dismissAll.error} />
      {receipts.map((receipt, place) => (
        <MissedCall key={receipt.id} receipt={receipt} place={place} />
      ))}
    </div>
  );
}
