import { readName, wordsOf } from './classify.ts';
import { AMOUNTS, MONEY, PAYING, SETTING_OFF } from './vocabulary.ts';

/** A guess from the name and the parameters' names. It feeds a warning and decides no call. */
export function movesMoney(tool: string, parameters: readonly string[] = []): boolean {
  const { action, nouns } = readName(tool);
  if (PAYING.has(action)) return true;
  if (!SETTING_OFF.has(action)) return false;
  if (action === 'transfer' && nouns.some((noun) => ['fund', 'money'].includes(noun))) return true;
  // `CreateRefund` makes a refund; `AddInvoiceComment` makes a comment.
  const phraseEnd = nouns.findIndex((noun) => ['to', 'for', 'from', 'in', 'on', 'with', 'by'].includes(noun));
  const made = nouns.at(phraseEnd > 0 ? phraseEnd - 1 : -1) ?? '';
  const takesAmount = parameters.flatMap(wordsOf).some((word) => AMOUNTS.has(word));
  const nearMoney = [action, ...nouns].some((word) => MONEY.has(word));
  return MONEY.has(made) || (nearMoney && (takesAmount || ['intent', 'link', 'session'].includes(made)));
}
