import type { JsonObject } from '../../engine/json.ts';

/** A founder's approval that also answers later cards. */
export interface StandingGrant {
  id: string;
  /** It covers this profile, acting as this role, and no other. */
  profile: string;
  role?: string;
  tool: string;
  /** The input members that must be the same. Absent: the whole input must be. */
  pinned?: string[];
  /** With `pinned`: the members that may change. One that the approved call did not have is never covered. */
  free?: string[];
  /** SHA-256 of what must be the same, so that no secret is stored. */
  pinnedHash: string;
  /** SHA-256 of `pinnedHash` and the folder. An older grant has none, and holds to the request's `cwd` if it names one. */
  callHash?: string;
  /** What must be the same, redacted, for showing. */
  shown: JsonObject;
  /** The folder, redacted. Host tools mean different things in different folders. */
  cwd?: string;
  /** It ends when the first of these runs out. */
  workOrder?: string;
  expiresAt: number;
  usesLeft?: number;
  /** Decimal text. A money call is covered only within a cap. */
  cap?: { total: string; spent: string; currency: string };
  /** "Approve the next identical attempt": the click that an expired card missed. */
  isLateAnswer?: boolean;
  createdAt: number;
}

export interface GrantTerms {
  /** Absent: this exact call. */
  pinned?: string[];
  lasts: { kind: 'work_order' } | { kind: 'hour' } | { kind: 'uses'; uses: number };
  /** The most money that it may cover in all. */
  cap?: string;
}
