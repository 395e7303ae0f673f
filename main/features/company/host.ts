import type { FoundingStep } from '../../../engine/company/plan.ts';
import type { Spec } from '../../../engine/company/spec.ts';
import type { NextStep } from '../../protocol/company.ts';

/** The host whose profiles work as a company's roles. Only running one of its `steps` changes anything. */
export interface CompanyHost {
  name: string;
  profileNames(): string[];
  /** Why no company can be founded on this machine. */
  obstacle(): string | undefined;
  /** What it takes to give the company its profiles, schedules and board. */
  steps(spec: Spec): Iterable<FoundingStep>;
  /** What the host lacks, without which the roles cannot work. */
  setupWarnings(): Iterable<string>;
  /** What earlier foundings left that the steps will not change. */
  leftoverWarnings(spec: Spec): Iterable<string>;
  notes(spec: Spec): Iterable<string>;
  nextSteps(spec: Spec): Iterable<NextStep>;
}
