// What the founder is told before and after an erasure, in the same words on a card, in the window and the terminal.
import { plural } from '../../../engine/text/visible.ts';
import type { Erasure } from '../receipt.ts';

export const ERASURE_TERMS = [
  "This cannot be undone. The input goes, with the receipt's reason, note, error, folder, link and hashes. Who called which tool, when, for how much and with what answer stays.",
  "Calls that shared its card are erased too. Grants that were made from it end, and its run's drift and observations are dropped.",
];

const SHOWN_IDS = 20;
const HOLDERS = new Map([
  ['mandate-versions', "A job's mandate holds the same text. It goes when you forget that job."],
  [
    'mandate-observations',
    "Another run of a job was seen to use the same text. Erase that run's receipt too.",
  ],
  ['mandate-drift', "Another run's drift holds the same text. Erase that run's receipt too."],
  ['grants', 'A standing grant holds the same text. Erase the receipt that it was made from too.'],
]);

/** Where an erased input may still be. */
export function remainsText({ receipts, collections, files }: Erasure): string[] {
  const ids = `${receipts.slice(0, SHOWN_IDS).join(' ')}${receipts.length > SHOWN_IDS ? ' …' : ''}`;
  return [
    receipts.length > 0 &&
      `${plural(receipts.length, 'other receipt holds', 'other receipts hold')} the same text: ${ids}`,
    ...collections.map(
      (name) => HOLDERS.get(name) ?? `The store's collection "${name}" holds the same text.`,
    ),
    ...files.map((path) => `This copy is kept untouched and may hold it, until you delete it: ${path}`),
    "Exports, backups that you made yourself and the agent's own history are out of reach. If the input held a credential, change that credential.",
  ].filter((line) => line !== false);
}
