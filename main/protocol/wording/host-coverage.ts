/**
 * What is known of a host that has a hook, and the words for it. `unconfirmed`: the hook is sound, but has
 * not been seen to run.
 */
export const COVERAGE_WORDS = {
  governed: 'governed',
  unconfirmed: 'not known to be governed',
  blocked: 'blocked',
  ungoverned: 'not governed',
} as const;

export type HostCoverage = keyof typeof COVERAGE_WORDS;
