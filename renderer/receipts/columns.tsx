import type { ReactNode } from 'react';
import type { Receipt } from '../../main/protocol/receipt.ts';
import { visible } from '../../main/protocol/text.ts';
import { AgentText, DecisionTag, gistOf, RunName, shortTime, VerbTag, type Column } from '../ui/index.ts';
import { amountOf } from './receipt-text.ts';

const TIME: Column<Receipt> = {
  header: 'Time',
  width: '104px',
  cell: ({ ts }) => <time className="muted">{shortTime(ts)}</time>,
};
const PROFILE: Column<Receipt> = {
  header: 'Profile',
  width: 'max(72px, 9%)',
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

/** The columns that fit beside an open receipt. */
export const NARROW = [{ ...TIME, width: 'min(88px, 20%)' }, CALL, DECISION];

function Amount(receipt: Receipt): ReactNode {
  const amount = amountOf(receipt);
  const counts = !receipt.released && !['denied', 'NEEDS_HUMAN'].includes(receipt.decision);
  if (!amount || counts) return amount;
  return (
    <s className="muted" title="Not spent">
      {amount}
    </s>
  );
}

/** In pixels, for the longest of these texts. An agent chooses them, so the width is capped. */
function widthFor(texts: (string | undefined)[], perCharacter: number, least: number, most: number): number {
  const longest = texts.reduce((length, text) => Math.max(length, text?.length ?? 0), 0);
  return Math.min(most, Math.max(least, longest * perCharacter));
}

export function wideColumns(receipts: Receipt[]): Column<Receipt>[] {
  const amountWidth = widthFor(receipts.map(amountOf), 8.5, 64, 210);
  const runs = receipts.map(({ work_order: workOrder }) => workOrder);
  const runWidth = widthFor(runs, 20, 72, 220);
  return [
    TIME,
    PROFILE,
    { header: 'Verb', width: '44px', cell: ({ verb }) => <VerbTag verb={verb} /> },
    CALL,
    {
      header: 'Work order',
      // In a narrow window it gives way altogether, since a run's name without its time tells little.
      width: `clamp(0px, (100% - ${540 + amountWidth + runWidth}px) * 1000, ${runWidth}px)`,
      cell: ({ work_order: workOrder, job, origin }) =>
        workOrder && (
          <span className="muted receipt-run">
            <RunName workOrder={workOrder} job={job} origin={origin} />
          </span>
        ),
    },
    { header: 'Amount', width: `${amountWidth}px`, align: 'end', cell: Amount },
    DECISION,
  ];
}
