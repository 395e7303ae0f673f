import type { Receipt } from '../../engine/receipts/receipt.ts';
import { visible } from '../../engine/text/visible.ts';
import { AgentText, DecisionTag, gistOf, shortTime, VerbTag, type Column } from '../ui/index.ts';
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
  cell: ({ tool, input = {}, call_id: callId, reason }) => (
    <span className="muted">
      <span className="receipt-tool">
        <AgentText text={tool} code />
      </span>
      {!callId && reason ? visible(reason) : gistOf(Object.values(input))}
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

export const WIDE: Column<Receipt>[] = [
  TIME,
  PROFILE,
  { header: 'Verb', width: '48px', cell: ({ verb }) => <VerbTag verb={verb} /> },
  CALL,
  {
    header: 'Work order',
    // The first to give way in a narrow window.
    width: 'clamp(0px, 100% - 720px, 140px)',
    cell: ({ work_order: order }) => order && <span className="muted">{visible(order)}</span>,
  },
  { header: 'Amount', width: '76px', align: 'end', cell: amountOf },
  DECISION,
];
