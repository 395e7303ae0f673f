// How the gate shows that it knows a token, to a client that has not sent it. plugin/proof.py does the same sums.
// Both sides start from the token's SHA-256, which is all that the gate keeps of a badge.
import { createHmac } from 'node:crypto';

const keyed = (tokenHash: string, text: string): string =>
  createHmac('sha256', tokenHash).update(text).digest('hex');

/** Tells the gate which token is meant, and a stranger nothing. */
export const holderOf = (tokenHash: string): string => keyed(tokenHash, 'holder');

/** `peer` is the client's address and port as the gate sees them, so that a program in between can be told. */
export const proofOf = (tokenHash: string, nonce: string, peer: string): string =>
  keyed(tokenHash, `proof ${nonce} ${peer}`);
