import type { ReactNode } from 'react';
import type { Receipt } from '../../engine/receipts/receipt.ts';
import { amountOf } from '../receipts/receipt-text.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  Facts,
  InputView,
  invoke,
  navigate,
  originText,
  Panel,
  RelativeTime,
  Row,
  Tag,
  useAction,
  useCommand,
} from '../ui/index.ts';
import { ApproveButton } from './ApproveButton.tsx';
import { useArming } from './use-arming.ts';

function MissedCard({
  receipt,
  approved,
  place,
}: {
  receipt: Receipt;
  approved: boolean;
  place: number;
}): ReactNode {
  const { id, tool, role, profile, via, exception, input = {} } = receipt;
  // A card that expires pushes the others down, so a move starts the wait again.
  const arming = useArming(String(place));
  const approve = useAction(() => invoke('grants.approveNext', { receipt_id: id }));
  const dismiss = useAction(() => invoke('cards.dismissMissed', { id }));

  return (
    <Panel
      title={<AgentText text={tool} />}
      description={
        <>
          <AgentText text={role ?? profile ?? ''} /> asked <RelativeTime at={receipt.ts} />
        </>
      }
      actions={
        <Button variant="quiet" small onClick={() => dismiss.run()}>
          Dismiss
        </Button>
      }
    >
      <InputView input={input} />
      <Facts facts={{ Amount: amountOf(receipt), From: originText(receipt) }} />
      <ErrorNotice error={approve.error ?? dismiss.error} />
      <Row spread>
        <Button variant="link" onClick={() => navigate({ screen: 'receipts', id })}>
          Open its receipt
        </Button>
        {approved && <Tag tone="good">The next identical attempt will run, once</Tag>}
        {!approved && !via && !exception && (
          <ApproveButton variant="plain" arming={arming} onApprove={approve.run}>
            Approve the next identical attempt
          </ApproveButton>
        )}
      </Row>
    </Panel>
  );
}

/** Cards that ran out of time, newest first. */
export function Missed({ receipts }: { receipts: Receipt[] }): ReactNode {
  const grants = useCommand('grants.list', {}).data ?? [];
  const dismissAll = useAction(() => invoke('cards.dismissMissed', {}));
  const isApproved = ({ input_hash, profile }: Receipt): boolean =>
    grants.some(
      (grant) => grant.isLateAnswer && grant.pinnedHash === input_hash && grant.profile === profile,
    );

  return (
    <div className="missed">
      <Row spread>
        <p className="muted">These expired while you were away. None of them ran.</p>
        <Button small onClick={() => dismissAll.run()}>
          Dismiss all
        </Button>
      </Row>
      <ErrorNotice error={dismissAll.error} />
      {receipts.map((receipt, place) => (
        <MissedCard key={receipt.id} receipt={receipt} approved={isApproved(receipt)} place={place} />
      ))}
    </div>
  );
}
