import { formatMoney } from '../main/protocol/text.ts';

export const COST_GROUPS = ['role', 'work_order', 'profile', 'model'] as const;
export type CostGroup = (typeof COST_GROUPS)[number];

export interface Usage {
  requests: number;
  input_tokens: number;
  output_tokens: number;
  /** Decimal text: the sum over the requests whose price is known. Null when none is. */
  cost_usd: string | null;
  unpriced_requests: number;
}

/** An unknown price is never shown as nothing, nor a small cost as zero. */
export function describeCost({ cost_usd, unpriced_requests }: Usage): string {
  if (cost_usd === null) return unpriced_requests > 0 ? 'unknown' : '$0.00';
  const cost = Number(cost_usd);
  const known =
    cost > 0 && cost < 0.0001 ? 'under $0.0001' : formatMoney(cost.toFixed(cost < 1 ? 4 : 2), 'USD');
  return unpriced_requests > 0 ? `${known} + unknown` : known;
}
