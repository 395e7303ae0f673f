import type { ReactNode } from 'react';
import type { Receipt } from '../../engine/receipts/receipt.ts';
import { visible } from '../../engine/text/visible.ts';
import { AgentText, DecisionTag, gistOf, shortTime, VerbTag, type Column } from '../ui/index.ts';
import { RunName } from '../ui/RunName.tsx';
import { amountOf } from './receipt-text.ts';

const TIME: Column<Receipt> = {
  header: 'Time',
  width: '124px',
  cell: ({ ts }) => <time className="muted">{shortTime(ts)}</time>,
};
const PROFILE: Column<Receipt> = {
  header: 'Profile',
  width: 'max(72px, 11%)',
  cell: ({ profile }) => profile && visible(profile),
};
const CALL: Column<Receipt> = {
  header: 'Call',
  cell: ({ tool, input = {}, call_id: callId, reason, erased }) => (
    <span className="muted">
      <span className="receipt-tool">
        <AgentText text={tool} code />
      </span>
      {erased ? <i>Input erased</i> : !callId && reason ? visible(reason) : gistOf(Object.values(input))}
    </span>
  ),
};
const DECISION: Column<Receipt> = {
  header: 'Decision',
  width: '100px',
  cell: (receipt) => <DecisionTag {...receipt} />,
};

/** Beside an open receipt. */
export const NARROW = [{ ...TIME, width: 'min(88px, 20%)' }, CALL, DECISION];

function Amount(receipt: Receipt): ReactNode {
  const amount = amountOf(receipt);
  const counts = !receipt.released && !['denied', 'NEEDS_HUMAN'].includes(receipt.decision);
  return (
    amount &&
    (counts ? (
      amount
    ) : (
      <s className="muted" title="Not spent">
        {amount}
      </s>
    ))
  );
}

/** In digits. An agent chooses the amount, so a column for any length would push the others out. */
const AMOUNT_WIDTH = { least: 8, most: 24 };

/** The amounts' column is as wide as the longest of them. */
export function wideColumns(receipts: Receipt[]): Column<Receipt>[] {
  const longest = receipts.reduce((length, receipt) => Math.max(length, amountOf(receipt)?.length ?? 0), 0);
  const digits = Math.min(AMOUNT_WIDTH.most, Math.max(AMOUNT_WIDTH.least, longest));
  // In pixels, because the header's letters are smaller than the rows'.
  const width = digits * 9;
  return [
    TIME,
    PROFILE,
    { header: 'Verb', width: '48px', cell: ({ verb }) => <VerbTag verb={verb} /> },
    CALL,
    {
      header: 'Work order',
      // The first to give way in a narrow window.
      width: `clamp(0px, 100% - ${610 + width}px, 230px)`,
      cell: ({ work_order: workOrder, job, origin }) =>
        workOrder && (
          <span className="muted receipt-run">
            <RunName workOrder={workOrder} job={job} origin={origin} />
          </span>
        ),
    },
    { header: 'Amount', width: `${width}px`, align: 'end', cell: Amount },
    DECISION,
  ];
}
