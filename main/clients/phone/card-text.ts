// Words a card for the phone, and decides whether that is enough to approve it from.
import { mayApprove } from '../../protocol/caller.ts';
import type { CallCard, Card, RequestCard } from '../../protocol/card.ts';
import type { Approver, Receipt } from '../../protocol/receipt.ts';
import { clip, visible } from '../../protocol/text.ts';
import { whereAnswered } from '../../protocol/wording/approver.ts';
import { inputLines } from '../../protocol/wording/call-input.ts';
import { contextLines } from '../../protocol/wording/card-context.ts';
import { zonedTime } from '../../protocol/wording/zoned-time.ts';
import type { Passage } from './messenger.ts';
import { paginate } from './pages.ts';

const MOST_PAGES = 8;
const GLIMPSE = 1200;
/** For the lines around a page, and for the outcome that later takes the place of the last. */
const RESERVED = 600;
const LONGEST_OUTCOME = 300;
const TOO_LONG =
  'This is too long to show in full, so it can be approved only on a desktop or in a terminal.';
const NEEDS_DESK = 'Changes to what agents may do are approved only on a desktop or in a terminal.';

export interface PhoneCard {
  /** One for each message. The last gets the `question` and the buttons. */
  pages: Passage[][];
  question: Passage;
  offersApprove: boolean;
}

const prose = (lines: string[]): Passage[] => lines.map((line) => ({ style: 'prose', text: visible(line) }));
const warningsOf = ({ warnings }: Card): Passage[] => prose(warnings.map((warning) => `⚠️ ${warning}`));

function callPassages(card: CallCard, gateName: string): Passage[] {
  const input = inputLines(card.tool, card.input, () => true);
  const headings = card.lead.length > 0 ? card.lead : [card.title];
  return [
    ...headings.map((line): Passage => ({ style: 'heading', text: visible(line) })),
    ...prose(card.lead.length > 0 ? [card.title] : []),
    ...warningsOf(card),
    ...prose([`On ${gateName}`, ...contextLines(card)]),
    { style: 'code', text: input.join('\n') || '(no input)' },
    ...prose([
      ...(card.masked ? ['What looks like a credential is masked. The window can reveal it.'] : []),
      ...(card.exception ? ['Approving makes one exception to a limit.'] : []),
      ...(card.queued ? ['The agent has moved on. Approving runs this once.'] : []),
    ]),
  ];
}

const requestPassages = (card: RequestCard, gateName: string): Passage[] => [
  { style: 'heading', text: card.title },
  ...warningsOf(card),
  ...prose([`On ${gateName}, asked by ${card.askedBy}`, ...card.lines]),
];

function questionFor(card: Card, timezone: string): string {
  const note = card.kind === 'call' && !card.queued ? ' Reply to this message first to add a note.' : '';
  return card.expiresAt
    ? `Answer by ${zonedTime(card.expiresAt, timezone, 'with zone')}.${note}`
    : 'Approve this?';
}

export function phoneCard(
  card: Card,
  { gateName, timezone, longestText }: { gateName: string; timezone: string; longestText: number },
): PhoneCard {
  const passages = card.kind === 'call' ? callPassages(card, gateName) : requestPassages(card, gateName);
  const pages = paginate(passages, longestText - RESERVED, MOST_PAGES);
  const needsDesk = card.kind === 'request' && !mayApprove({ kind: 'phone' }, card.command);
  if (needsDesk || pages.length > MOST_PAGES) {
    const [glimpse = [], more] = paginate(passages, GLIMPSE, 1);
    const question: Passage = { style: 'own', text: needsDesk ? NEEDS_DESK : TOO_LONG };
    return { pages: [[...glimpse, ...prose(more ? ['…'] : [])]], question, offersApprove: false };
  }
  // These lines also keep a page from starting or ending in spaces, which a service would trim.
  const framed = pages.map((page, index): Passage[] => [
    { style: 'own', text: `Part ${index + 1} of ${pages.length}` },
    ...page,
    ...(index + 1 < pages.length ? [{ style: 'own', text: 'Continued below.' } as const] : []),
  ]);
  const question: Passage = { style: 'own', text: questionFor(card, timezone) };
  return { pages: pages.length > 1 ? framed : pages, question, offersApprove: true };
}

function outcomeText(approver: Approver | undefined, receipt: Receipt | undefined): string {
  if (approver?.choice === 'once') return `✅ Approved ${whereAnswered(approver)}`;
  if (approver?.choice === 'deny') return `🚫 Denied ${whereAnswered(approver)}`;
  if (receipt?.code === 'expired') return '⌛ Expired unanswered, so it did not run';
  if (receipt?.decision === 'waiting') return 'This card is sent again, because Countersign was restarted';
  return receipt?.reason ? `No longer waiting. ${receipt.reason}` : 'No longer waiting';
}

/** What a settled card begins with. `approver` is the answer that was heard of, and otherwise its receipt tells. */
export const outcomeOf = (approver: Approver | undefined, receipt: Receipt | undefined): Passage => ({
  style: 'heading',
  text: clip(visible(outcomeText(approver ?? receipt?.approver, receipt)), LONGEST_OUTCOME),
});
