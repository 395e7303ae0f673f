// What is stored about companies.
import type { Inheritance } from '../../../engine/company/inherit.ts';
import type { Naming } from '../../../engine/company/names.ts';
import type { DialSetting } from '../../../engine/company/dial.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { StepReport } from '../../protocol/company.ts';
import type { Core } from '../../gate/core.ts';

export interface FoundedCompany {
  /** The spec's text. */
  spec: string;
  slug: string;
  setting: DialSetting;
  /** The policy as last generated. Whatever differs from it is a hand edit. */
  generated: string;
  /** The first release stored neither of these. Its names were `dropped`, and its `generated` lacks what was inherited. */
  inheritance?: Inheritance;
  naming?: Naming;
}

export interface Draft {
  spec: string;
  /** The profile that wrote it. */
  author: string;
  savedAt: number;
}

/** The latest founding, until it succeeds. */
export interface Attempt {
  name: string;
  spec: string;
  setting: DialSetting;
  steps: StepReport[];
}

interface Slot<T> {
  get(): T | undefined;
  set(value: T): void;
  clear(): void;
}

function slot<T>({ store }: Core, key: string): Slot<T> {
  const values = store.collection<T>('company');
  return {
    get: () => values.get(key),
    set: (value) => values.set(key, value),
    clear: () => values.delete(key),
  };
}

export const foundedCompany = (core: Core): Slot<FoundedCompany> => slot(core, 'founded');
/** By `SLUG/SETTING`, what was in force before, so that its policy is recognised if the founder saves it again. */
export const earlierCompanies = (core: Core): Collection<FoundedCompany> =>
  core.store.collection('company-earlier');
export const latestAttempt = (core: Core): Slot<Attempt> => slot(core, 'attempt');
export const drafts = (core: Core): Collection<Draft> => core.store.collection('company-drafts');
/** Hermes's id for each task that a founding put on a board. */
export const boardTasks = (core: Core): Collection<string> => core.store.collection('company-tasks');
/** A digest of each board task's text as a founding last wrote it. */
export const boardTexts = (core: Core): Collection<string> => core.store.collection('company-task-texts');
/** A digest of each scheduled job as a founding last wrote it. */
export const scheduledJobs = (core: Core): Collection<string> => core.store.collection('company-jobs');
