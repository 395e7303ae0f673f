/** Made-up prices, one for each round. Only VTI is a real symbol, so that a paper broker can take it. */
const PRICES = {
  VTI: ['250.00', '250.80', '251.30', '250.90', '252.10', '252.50'],
  KELP: ['42.00', '42.60', '43.50', '43.10', '44.20', '44.60'],
  MOSS: ['18.40', '18.10', '18.60', '19.30', '19.50', '19.90'],
  ZEPL: ['7.50', '8.40', '9.60', '9.90', '8.10', '7.20'],
};

export type Ticker = keyof typeof PRICES;

export const LAST_ROUND = PRICES.KELP.length - 1;

export function priceOf(symbol: Ticker, round: number): string {
  const price = PRICES[symbol][round];
  if (price === undefined) throw new Error(`There is no price for round ${round}.`);
  return price;
}
