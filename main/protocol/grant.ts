import { z } from 'zod';
import type { StandingGrant } from '../../engine/grants.ts';
import type { Receipt } from './receipt.ts';

export type { StandingGrant };

/** A waiting card, and the terms of the grant that the founder would make of it. */
export const fromCard = z.object({
  card_id: z.string(),
  /** Absent: this exact call. */
  pinned: z.array(z.string()).optional(),
  lasts: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('work_order') }),
    z.object({ kind: z.literal('hour') }),
    z.object({ kind: z.literal('uses'), uses: z.int().min(1).max(1000) }),
  ]),
  /** The most money that it may cover in all. */
  cap: z.string().optional(),
});

export type GrantTerms = Omit<z.output<typeof fromCard>, 'card_id'>;

/** What a grant would have done about the last days' cards. */
export interface GrantPreview {
  grant: StandingGrant;
  /** The cards of its profile, role and tool. */
  examined: number;
  /** Those that it would have answered had each come first. */
  matching: number;
  /** Those that it would have answered in turn, until its cap or its uses ran out. */
  covered: number;
  /** The matching ones that the founder refused. */
  refused: number;
  /** The newest of the covered ones. */
  calls: Receipt[];
}

/** Whether the next identical attempt of an expired card's call can be approved. */
export type LateAnswer =
  | { state: 'possible' }
  | { state: 'given'; grant: StandingGrant }
  /** An identical call was let through afterwards. */
  | { state: 'used'; receiptId: string }
  | { state: 'impossible'; reason: string };
