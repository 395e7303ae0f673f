// What is stored about companies.
import type { DialSetting } from '../../../engine/company/dial.ts';
import type { Inheritance } from '../../../engine/company/inherit.ts';
import type { Naming } from '../../../engine/company/names.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { StepReport } from '../../protocol/company.ts';

export interface FoundedCompany {
  /** The spec's text. */
  spec: string;
  slug: string;
  setting: DialSetting;
  /** The policy as last generated. Whatever differs from it is a hand edit. */
  generated: string;
  /** A record of version 0.1.0 may lack these two. Its naming is then `dropped`, and `generated` holds nothing inherited. */
  inheritance?: Inheritance;
  naming?: Naming;
}

export interface CompanyDraft {
  spec: string;
  /** The profile that wrote it. */
  author: string;
  savedAt: number;
}

/** The latest founding, until it succeeds. */
export interface FoundingAttempt {
  name: string;
  spec: string;
  setting: DialSetting;
  steps: StepReport[];
}

/** One document of a collection. */
function slot<T>(values: Collection<T>, key: string) {
  return {
    get: () => values.get(key),
    set: (value: T) => values.set(key, value),
    clear: () => values.delete(key),
  };
}

export const companyRecords = (store: Store) => ({
  founded: slot(store.collection<FoundedCompany>('company'), 'founded'),
  /** By `SLUG/SETTING`, what was in force before, so that its policy is recognised if the founder saves it again. */
  earlier: store.collection<FoundedCompany>('company-earlier'),
  attempt: slot(store.collection<FoundingAttempt>('company'), 'attempt'),
  /** By slug. */
  drafts: store.collection<CompanyDraft>('company-drafts'),
});

export type CompanyRecords = ReturnType<typeof companyRecords>;
