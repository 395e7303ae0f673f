import type { JsonObject } from '../../../engine/json.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { summarise } from '../../../engine/text/redact.ts';
import { plural } from '../../../engine/text/visible.ts';

/** In characters of JSON. */
const LARGEST_INPUT = 65_536;

/**
 * What a receipt keeps of a redacted input while its call has not been let through. Receipts of ships are never
 * removed, so without a bound an agent could fill the disk with calls that are refused.
 */
export function boundedInput(input: JsonObject): Pick<Receipt, 'input' | 'input_cut'> {
  const { length } = JSON.stringify(input);
  if (length <= LARGEST_INPUT) return { input };
  const outline = summarise(input);
  const fits = JSON.stringify(outline).length <= LARGEST_INPUT;
  return { input: fits ? outline : { '…': `[${plural(length, 'character')}]` }, input_cut: true };
}
