/** What a `loosen` command gives anyone but the founder. */
export type Requested<Output> =
  | { state: 'done'; output: Output }
  | { state: 'denied'; reason: string }
  /** `reachable`: the founder can see the card now. */
  | { state: 'waiting'; cardId: string; reachable: boolean };
