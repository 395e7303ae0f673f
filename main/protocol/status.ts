import type { Verb } from '../../engine/call.ts';
import type { Role } from '../../engine/policy/policy.ts';
import type { Safeguard } from '../../engine/safeguards/kinds.ts';
import type { Confinement } from './confinement.ts';
import type { Route } from './events.ts';
import type { Stop } from './halt.ts';

/** News that is too important for a passing notification, and so is stored until the founder has read it. */
export interface Notice {
  id: string;
  at: number;
  title: string;
  lines: string[];
  route: Route;
  /** It reports what a repair lost, and fails `audit --verify` until it has been read. */
  isLoss?: boolean;
}

/** A time in which no receipt can be stored, so that every call is denied. */
export interface Outage {
  cause: string;
  /** Milliseconds since the epoch. */
  since: number;
  deniedCalls: number;
}

export interface RoleSummary extends Pick<Role, 'name' | 'principal' | 'approval' | 'unattended'> {
  /** Those with a badge. */
  profiles: string[];
  grants: { toolkit: string; verbs: Verb[]; owns: boolean }[];
  perCall?: string;
  perDay?: string;
  spentToday: string;
  currency: string;
  paused: boolean;
  /** A safeguard or an effect rule can stop its calls, whatever its `approval` is. */
  isSafeguarded: boolean;
  /** What becomes of its shell commands on this machine. Absent when they run unconfined. */
  confinement?: Confinement;
  /** Its profiles that cannot be confined, and so are denied their shell commands if the role is. */
  unconfinable: { profile: string; obstacle: string }[];
}

export interface Status {
  version: string;
  /** Whether the gate is listening, and where. */
  running: boolean;
  url?: string;
  halted: boolean;
  halt?: Stop;
  /** `inPolicy` is false once the role has been removed; its pause then holds nobody. */
  paused: ({ role: string; inPolicy: boolean } & Stop)[];
  /** Why a halt, pause or revocation is in memory alone, so that a restart would undo it. */
  unsavedStop?: string;
  outage?: Outage;
  notices: Notice[];
  waiting: number;
  hasPolicy: boolean;
  /** The safeguards that are off because nobody has set them, which an upgrade turns on. Empty for an agent. */
  unsetSafeguards: Safeguard[];
  timezone: string;
  setupDone: boolean;
  roles: RoleSummary[];
}
