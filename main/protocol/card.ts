import { z } from 'zod';
import type { Job, Origin, Verb } from '../../engine/call.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { ConfinedBy } from './confinement.ts';
import type { EffectReport } from './effects.ts';
import type { LateAnswer } from './grant.ts';
import type { Approver, Receipt } from './receipt.ts';

const surface = z.enum(['notification', 'window', 'terminal', 'phone']);
export type Surface = z.output<typeof surface>;

interface CardBase {
  id: string;
  /** One line, safe to show as it is. */
  title: string;
  /** Milliseconds since the epoch. */
  raisedAt: number;
  /** Absent on a card that is kept until it is answered. */
  expiresAt?: number;
  /** Things to know before answering. A card that has any is never approved from a notification. */
  warnings: string[];
}

/** Decimal text in whole currency units. */
export interface CardMoney {
  amount: string;
  currency: string;
  /** Reserved or spent today by this role, not counting this call. */
  spentToday: string;
  perCall?: string;
  perDay?: string;
}

/** An agent's call. Its strings are the agent's own: pass them through `visible` before showing them. */
export interface CallCard extends CardBase {
  kind: 'call';
  receiptId: string;
  profile: string;
  role?: string;
  via?: string;
  tool: string;
  verb: Verb | null;
  /** What it would do that matters, in plain words and most serious first. Empty when the gate sees nothing of the kind. */
  lead: string[];
  /** Its effects, masked. `effectsCut` counts those that a very long list leaves out. */
  report?: EffectReport;
  effectsCut?: number;
  /** Why it needs a card. */
  reason: string;
  /** The whole input, with what looks like a credential masked. */
  input: JsonObject;
  masked: boolean;
  preview?: { action: string; argv?: string[] };
  money?: CardMoney;
  origin: Origin;
  job?: Job;
  workOrder?: string;
  /** The folder that a host's tool would run in, `workdir` included. */
  cwd?: string;
  /** Set when approving runs the command in the sandbox. One that would leave it has a warning instead. */
  confined?: ConfinedBy;
  /** When the same command last ran, in words. Unlike a warning, it need not be read first. */
  lastRun?: string;
  /** Kept for the founder's return; approving runs it. */
  queued: boolean;
  /** Approving makes one exception to this limit. */
  exception?: 'per_call' | 'per_day';
  /** Whether a standing grant could cover calls like this one. */
  grantable: boolean;
}

/** A command that would loosen something, and so waits for the founder. */
export interface RequestCard extends CardBase {
  kind: 'request';
  command: string;
  /** A profile's name, "the command line" or "a file edit". */
  askedBy: string;
  lines: string[];
  /** A unified diff. */
  diff?: string;
  /** The policy that approving puts in force. */
  policyText?: string;
}

export type Card = CallCard | RequestCard;

export interface CardAnswer {
  approve: boolean;
  surface: Surface;
  /** The id of the device that answered, and its name if it is a paired one. */
  device?: string;
  deviceName?: string;
  /** Passed on to the agent. */
  note?: string;
}

/** An answer as its receipt keeps it. */
export const approverOf = ({ approve, surface, device, deviceName }: CardAnswer): Approver => ({
  choice: approve ? 'once' : 'deny',
  surface,
  decided_by: 'founder',
  device,
  device_name: deviceName,
});

/** The profile, or else whatever asked. */
export const raiserOf = (card: Card): string => (card.kind === 'call' ? card.profile : card.askedBy);

/** A note whose card went before it could be sent. `id` is the card's, and `title` its headline. */
export interface UnsentNote {
  id: string;
  title: string;
  note: string;
}

/** The receipt of a card that expired unanswered. */
export interface MissedCard extends Receipt {
  lateAnswer: LateAnswer;
}

export const byId = z.object({ id: z.string() });

export const note = z.string().max(1000, 'A note holds up to 1,000 characters');

export const answer = byId.extend({
  approve: z.boolean(),
  note: note.trim().optional(),
  surface: surface.default('window'),
});

export const diffRequest = byId.extend({ reveal: z.boolean().default(false) });
