import Big from 'big.js';
import { formatMoney } from '../../../engine/text/money.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { ModelUsage } from '../../protocol/floor.ts';
import type { TodayLine } from '../../protocol/today.ts';
import { describeCost } from '../../protocol/wording/cost.ts';
import { entryIn, ReceiptGroup, sentences, wasStarted, type Tally } from './tally.ts';

/** What each role spent, and what agents say that their models cost. Currencies are never added together. */
export function moneyTally(usage: ModelUsage, since: number): Tally {
  const spending = new Map<
    string,
    { role?: string; currency: string; sum: Big; unsure: number; receipts: ReceiptGroup }
  >();
  const modelLine: TodayLine = {
    text: `Model cost: ${describeCost(usage)}`,
    detail: `${plural(usage.requests, 'request')}, by the agents' own reports. Those leave no receipt.`,
  };
  return {
    note(receipt, at) {
      const { role, amount_exact: amount, currency = 'USD', released, outcome } = receipt;
      if (amount === undefined || released || !wasStarted(receipt)) return;
      const make = () => ({ role, currency, sum: new Big(0), unsure: 0, receipts: new ReceiptGroup() });
      const spent = entryIn(spending, [role, currency], make);
      spent.sum = spent.sum.plus(amount);
      if (outcome !== 'ok') spent.unsure++;
      spent.receipts.add(receipt, at);
    },
    result() {
      const totals = [...Map.groupBy(spending.values(), ({ currency }) => currency)].map(([currency, sums]) =>
        formatMoney(sums.reduce((total, { sum }) => total.plus(sum), new Big(0)).toFixed(), currency),
      );
      const lines = [...spending.values()].map(({ role, currency, sum, unsure, receipts }) => ({
        text: `${role ?? 'An agent'} spent ${formatMoney(sum.toFixed(), currency)}`,
        detail: sentences(
          `In ${plural(receipts.count, 'call')}`,
          unsure > 0 && `That counts ${unsure} with no confirmed success`,
        ),
        ...receipts.leadTo({ role, text: currency, since }),
      }));
      const spent = `${totals.join(' + ') || 'nothing'} spent`;
      return usage.requests > 0
        ? { summary: `${spent}, model cost ${describeCost(usage)}`, lines: [...lines, modelLine] }
        : { summary: spent, lines };
    },
  };
}
