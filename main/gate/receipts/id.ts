// A receipt's id is its place in the chain, scrambled so that neighbours look different. No index is needed.
const MODULUS = 1n << 48n;
const MULTIPLIER = 0x9e3779b97f4bn;
const INVERSE = 0x393dee219263n;

export function receiptId(seq: number): string {
  return ((BigInt(seq) * MULTIPLIER) % MODULUS).toString(16).padStart(12, '0');
}

/** 0, which no event has, for text that is not an id. */
export function seqOf(id: string): number {
  return /^[0-9a-f]{12}$/.test(id) ? Number((BigInt(`0x${id}`) * INVERSE) % MODULUS) : 0;
}
