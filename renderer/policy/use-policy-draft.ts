import { useDraft, type Draft } from '../ui/index.ts';

/** What the YAML editor holds that is not saved. */
export const usePolicyDraft = (): Draft => useDraft('policy-draft');
