import type { Cards } from '../cards/cards.ts';
import type { Grants } from '../grants/grants.ts';
import type { Halt } from '../halt/halt.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { MandateKeeper, Protection, ToolSource } from '../ports.ts';
import type { Clock } from '../../system/clock.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Doubts } from './unconfirmed-runs.ts';
import type { HostPrompts } from './host-prompts.ts';
import type { Ledger } from './ledger.ts';
import type { Lineage } from './lineage.ts';
import type { OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { Running } from './running.ts';
import type { Tripwires } from './tripwires.ts';
import type { Understanding } from './resolver.ts';
import type { Waiting } from './waiting.ts';

/** Everything that the gate consults. */
export interface GateParts {
  clock: Clock;
  receipts: Receipts;
  ledger: Ledger;
  lineage: Lineage;
  doubts: Doubts;
  cards: Cards;
  halt: Halt;
  grants: Grants;
  queue: Queue;
  tripwires: Tripwires;
  policy(): Policy;
  cardSeconds(): number;
  /** Whether a card can be shown to the founder at all. */
  isAttended: boolean;
}

/** What the rest of the app adds to the gate, once it has been built around it. */
export interface GateExtensions {
  toolSources: ToolSource[];
  protection: Protection;
  mandates: MandateKeeper;
}

/** The gate's own insides, shared by the files that make it up. */
export interface Workings {
  parts: GateParts;
  extensions(): GateExtensions;
  understanding: Understanding;
  calls: OpenCalls;
  waiting: Waiting;
  running: Running;
  prompts: HostPrompts;
}
