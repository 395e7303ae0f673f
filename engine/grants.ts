// Standing grants: which calls one covers, and what a call uses up.
import Big from 'big.js';
import type { Call } from './call.ts';
import { hashCall, hashInput } from './hashes.ts';
import type { JsonObject } from './json.ts';
import type { Money } from './policy/amount.ts';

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

/** What a grant is held against. */
export interface GrantableCall extends Pick<
  Call,
  'profile' | 'tool' | 'input' | 'inputHash' | 'workOrder' | 'cwd' | 'folder' | 'defaults'
> {
  role?: string;
  money?: Money;
}

/** The part of an input that a grant holds to. */
export function heldPart(input: JsonObject, free: string[] | undefined): JsonObject {
  return free ? Object.fromEntries(Object.entries(input).filter(([key]) => !free.includes(key))) : input;
}

function hasRoomFor({ cap }: StandingGrant, money: Money | undefined): boolean {
  return !money || (cap?.currency === money.currency && money.amount.plus(cap.spent).lte(cap.total));
}

export function isUsedUp({ usesLeft, cap }: StandingGrant): boolean {
  return (
    usesLeft === 0 || (cap !== undefined && new Big(cap.spent).gt(0) && new Big(cap.spent).gte(cap.total))
  );
}

/** The grant after one more call (1), or with one call given back (-1). */
export function charged(grant: StandingGrant, calls: 1 | -1, amount: Big | string = '0'): StandingGrant {
  const { usesLeft, cap } = grant;
  return {
    ...grant,
    usesLeft: usesLeft === undefined ? undefined : usesLeft - calls,
    cap: cap && { ...cap, spent: new Big(amount).times(calls).plus(cap.spent).toFixed() },
  };
}

export function covers(grant: StandingGrant, attempt: GrantableCall): boolean {
  const isInScope =
    grant.profile === attempt.profile &&
    grant.role === attempt.role &&
    grant.tool === attempt.tool &&
    (grant.isLateAnswer || !attempt.defaults?.alwaysCard) &&
    (grant.workOrder === undefined || grant.workOrder === attempt.workOrder) &&
    !isUsedUp(grant) &&
    hasRoomFor(grant, attempt.money);
  if (!isInScope) return false;
  const heldHash = grant.pinned
    ? hashInput(attempt.tool, heldPart(attempt.input, grant.free))
    : attempt.inputHash;
  if (grant.callHash) return grant.callHash === hashCall(heldHash, attempt.folder);
  return grant.pinnedHash === heldHash && (grant.cwd === undefined || grant.cwd === attempt.cwd);
}
