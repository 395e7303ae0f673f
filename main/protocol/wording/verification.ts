// What verifying the receipts found, in the same words in the window and the terminal.
import { plural, visible } from '../../../engine/text/visible.ts';
import type { ChainProblem, Verification } from '../receipt.ts';

export const LOSS_UNREAD =
  'Receipts were lost, so this check fails until you have read `countersign notices` and run it with --dismiss.';

export function verdictOf({ problems, events, lostToDamage, repairs }: Verification): string {
  if (problems.length > 0) return 'The chain is broken.';
  const isWhole = lostToDamage === 0 && repairs.length === 0;
  return `The chain ${isWhole ? 'is whole' : 'holds'}: ${plural(events, 'event')}.`;
}

export function problemText({ text, receipt, unchecked }: ChainProblem): string {
  if (unchecked !== undefined) return `${text} So event ${unchecked} cannot be checked.`;
  return receipt ? `${text} It belongs to receipt ${receipt}.` : text;
}

/** What the chain itself records as lost or erased. */
export function recordedLosses({ lostInPowerCuts, lostToDamage, repairs, erased }: Verification): string[] {
  return [
    erased.length > 0 && `You erased the input of ${plural(erased.length, 'receipt')}.`,
    lostInPowerCuts > 0 && `${plural(lostInPowerCuts, 'event')} of looks and drafts went with a power cut.`,
    lostToDamage > 0 &&
      `${plural(lostToDamage, 'event was', 'events were')} lost when the store was damaged.`,
    ...repairs.map(({ at, note }) => `${new Date(at).toISOString().slice(0, 10)}: ${visible(note)}`),
  ].filter((line) => line !== false);
}
