import type { ReactNode } from 'react';
import { hazardsOf } from '../../main/protocol/effects.ts';
import { reportIn, type Receipt, type ReceiptEvent } from '../../main/protocol/receipt.ts';
import { plural, visible, visibleJson } from '../../main/protocol/text.ts';
import { hasLeftSandbox, sandboxText } from '../../main/protocol/wording/confinement.ts';
import { isUnconfirmed } from '../../main/protocol/wording/outcome.ts';
import {
  AgentText,
  Button,
  ConfirmButton,
  CopyButton,
  DecisionTag,
  desktop,
  EffectList,
  ErrorNotice,
  Facts,
  fullTime,
  InputView,
  invoke,
  Loaded,
  navigate,
  Notice,
  originText,
  Row,
  RunName,
  Section,
  shortTime,
  Stack,
  Tag,
  useAction,
  useCommand,
  VerbTag,
} from '../ui/index.ts';
import { EraseButton } from './EraseButton.tsx';
import { amountOf, eventText } from './receipt-text.ts';

function OpenCard({ receiptId }: { receiptId: string }): ReactNode {
  const card = useCommand('cards.list', {}).data?.find(
    (each) => each.kind === 'call' && each.receiptId === receiptId,
  );
  return card && <Button onClick={() => navigate({ screen: 'cards', id: card.id })}>Open its card</Button>;
}

function whyInDoubt({ outcome }: Receipt): string {
  if (outcome === 'may_have_run') return 'The call left and no clear answer came back.';
  return outcome
    ? 'The call failed, and the tool did not say how far it got.'
    : 'The call was started, and no result has come.';
}

function DidItRun({ receipt }: { receipt: Receipt }): ReactNode {
  const amount = amountOf(receipt);
  const resolve = (ran: boolean): Promise<unknown> => invoke('receipts.resolve', { id: receipt.id, ran });
  return (
    <Notice tone="warning" title="Did it run?">
      <Stack gap={2}>
        <p>
          {whyInDoubt(receipt)} Look in the app that it went to.
          {amount && ` ${amount} stays reserved until you say.`}
        </p>
        <Row>
          <ConfirmButton small label="It ran" question="Record that it ran?" onConfirm={() => resolve(true)}>
            The receipt will say so for good{amount && `, and ${amount} counts as spent`}.
          </ConfirmButton>
          <ConfirmButton
            small
            label="It did not run"
            question="Record that it did not run?"
            onConfirm={() => resolve(false)}
          >
            {amount && `${amount} is released. `}A retry will no longer warn you of this call.
          </ConfirmButton>
        </Row>
      </Stack>
    </Notice>
  );
}

const text = (value: string | null | undefined): ReactNode => value && <AgentText text={value} />;

/** Effects are worded as "Deletes 2 files", so the heading must say when the call has not run. */
function effectsHeading({ decision, outcome }: Receipt): string {
  if (decision === 'waiting') return 'Effects, if it runs';
  const wasLetThrough = (decision === 'allowed' || decision === 'approved') && outcome !== 'not_run';
  return wasLetThrough ? 'Effects' : 'Effects, if it had run';
}

function Effects({ receipt }: { receipt: Receipt }): ReactNode {
  const report = reportIn(receipt);
  if (!report?.effects.length) return null;
  const hazards = new Set(hazardsOf(report).map((hazard) => hazard.text));
  return (
    <Section heading={effectsHeading(receipt)}>
      {[...hazards].map((sentence) => (
        <strong key={sentence}>{text(sentence)}</strong>
      ))}
      <EffectList folds report={report} />
      {receipt.effects_cut && (
        <p className="muted small">
          And {plural(receipt.effects_cut, 'further effect')}, which a receipt has no room for.
        </p>
      )}
    </Section>
  );
}

function Refused({ receipt: { sandbox_refused: refused } }: { receipt: Receipt }): ReactNode {
  if (!refused) return null;
  return (
    <Section heading="Refused by the sandbox">
      {refused.map((sentence) => (
        <p key={sentence}>{text(sentence)}</p>
      ))}
    </Section>
  );
}

interface ContentsProps {
  receipt: Receipt;
  history: ReceiptEvent[];
  onWorkOrder: (workOrder: string) => void;
}

function Contents({ receipt, history, onWorkOrder }: ContentsProps): ReactNode {
  const { work_order: workOrder, url, input, released, exception } = receipt;
  const openLink = useAction((address: string) => desktop('openLink', { url: address }));
  const amount = amountOf(receipt);
  const isInDoubt = receipt.outcome === 'may_have_run' || (isUnconfirmed(receipt) && amount !== undefined);

  return (
    <>
      <Stack gap={2}>
        <Row gap={1}>
          <DecisionTag {...receipt} />
          <VerbTag verb={receipt.verb} />
          {hasLeftSandbox(receipt) && <Tag tone="warning">left the sandbox</Tag>}
        </Row>
        <h2 className="receipt-title">{text(receipt.tool)}</h2>
        {receipt.reason && <p>{text(receipt.reason)}</p>}
      </Stack>
      {isInDoubt && <DidItRun receipt={receipt} />}
      {receipt.decision === 'waiting' && <OpenCard receiptId={receipt.id} />}
      <ErrorNotice error={openLink.error} />
      <Refused receipt={receipt} />
      <Effects receipt={receipt} />
      <Section heading="Details">
        <Facts
          facts={{
            When: fullTime(receipt.ts),
            Profile: text(receipt.profile),
            Role: text(receipt.role),
            'Asked for by': text(receipt.via),
            Principal: text(receipt.principal),
            Amount: amount && `${amount}${released ? ', released' : ''}`,
            Exception: exception && `to the ${exception} limit`,
            Rule: text(receipt.rule),
            Mandate: receipt.approver?.choice === 'mandate' && text(receipt.approver.decided_by),
            From: originText(receipt),
            'Work order': workOrder && (
              <Button variant="link" onClick={() => onWorkOrder(workOrder)}>
                <RunName workOrder={workOrder} job={receipt.job} origin={receipt.origin} />
              </Button>
            ),
            Folder: receipt.cwd && <AgentText text={receipt.cwd} code />,
            Sandbox: hasLeftSandbox(receipt)
              ? 'Approved to run outside it, unconfined'
              : sandboxText(receipt.confined),
            Result: url && (
              <Button variant="link" onClick={() => openLink.run(url)}>
                {text(url)}
              </Button>
            ),
            Artifact: text(receipt.artifact_id),
            Error: text(receipt.error),
            Receipt: <AgentText text={receipt.id} code />,
          }}
        />
      </Section>
      {(input ?? receipt.erased) && (
        <Section heading="Input">
          {input ? (
            <InputView input={{ ...input, ...receipt.long_inputs }} />
          ) : (
            <p className="muted">You erased it.</p>
          )}
          {receipt.input_cut && (
            <p className="muted small">Only an outline is kept, because the input was very large.</p>
          )}
        </Section>
      )}
      {receipt.call_id && (
        <ol className="receipt-history" aria-label="History">
          {history.map((event, index) => (
            <li key={index}>
              <span className="grow">{eventText(event)}</span>
              <time className="muted small">{shortTime(event.at)}</time>
            </li>
          ))}
        </ol>
      )}
      <Row>
        <CopyButton text={visibleJson(receipt, 2)} label="Copy as JSON" />
        <EraseButton receipt={receipt} />
      </Row>
    </>
  );
}

export function ReceiptDetail(
  props: Pick<ContentsProps, 'onWorkOrder'> & { id: string; onClose: () => void },
): ReactNode {
  const { id, onWorkOrder, onClose } = props;
  const query = useCommand(
    'receipts.get',
    { id },
    { keepPrevious: true, refetchOn: (event) => event.type === 'receipt' && event.receipt.id === id },
  );
  return (
    <section
      className="receipt-detail panel panel-body scroller stack gap-4"
      aria-label={`Receipt ${visible(id)}`}
    >
      <Button
        className="receipt-close"
        variant="quiet"
        small
        icon="close"
        aria-label="Close the receipt"
        onClick={onClose}
      />
      <Loaded query={query}>
        {(found) => <Contents key={found.receipt.id} {...found} onWorkOrder={onWorkOrder} />}
      </Loaded>
    </section>
  );
}
