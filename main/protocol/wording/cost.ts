import type { ModelUsage } from '../floor.ts';
import { formatMoney } from '../text.ts';

/** An unknown price is never shown as nothing, nor a small cost as zero. */
export function describeCost({ cost_usd, unpriced_requests }: ModelUsage): string {
  if (cost_usd === null) return unpriced_requests > 0 ? 'unknown' : '$0.00';
  const cost = Number(cost_usd);
  const known =
    cost > 0 && cost < 0.0001 ? 'under $0.0001' : formatMoney(cost.toFixed(cost < 1 ? 4 : 2), 'USD');
  return unpriced_requests > 0 ? `${known} + unknown` : known;
}
