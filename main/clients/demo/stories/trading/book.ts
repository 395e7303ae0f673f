import Big from 'big.js';
import { LAST_ROUND, priceOf, type Ticker } from './prices.ts';

/** An assumption: 0.25% of each order. */
const FEE_RATE = '0.0025';

export interface Purchase {
  symbol: Ticker;
  notional: number;
  round: number;
}

export type Score = Record<'profit' | 'fees' | 'modelCost' | 'net', Big>;

/** What the purchases have made by the last round, before and after what they cost to make. */
export function score(purchases: Purchase[], modelCost: Big): Score {
  let [profit, fees] = [new Big(0), new Big(0)];
  for (const { symbol, notional, round } of purchases) {
    const worth = new Big(notional).times(priceOf(symbol, LAST_ROUND)).div(priceOf(symbol, round));
    profit = profit.plus(worth.round(2).minus(notional));
    fees = fees.plus(new Big(notional).times(FEE_RATE).round(2));
  }
  return { profit, fees, modelCost, net: profit.minus(fees).minus(modelCost) };
}
