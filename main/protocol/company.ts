// Companies: the specs that they are founded from, the plan for founding one, and the dial.
import { z } from 'zod';
import type { Verb } from '../../engine/call.ts';
import { DIAL_SETTINGS, type DialSetting } from '../../engine/company/dial.ts';
import type { HandEdit } from '../../engine/company/hand-edits.ts';
import type { JsonObject } from '../../engine/json.ts';
import { oneOf } from '../../engine/policy/words.ts';
import type { Problem } from '../../engine/text/problem.ts';
import type { PolicyPreview } from './policy.ts';

export { DIAL_SETTINGS, DIAL_SUMMARIES, type DialSetting } from '../../engine/company/dial.ts';

export const TEMPLATES = ['coo', 'software-startup', 'shirt-shop', 'trading-desk'];
/** The source that names the founded company's spec. No slug starts with `@`. */
export const CURRENT = '@current';
/** The source that names the spec of a founding that stopped partway. */
export const UNFINISHED = '@unfinished';

const MAX_SPEC_LENGTH = 1_000_000;

const setting = oneOf(DIAL_SETTINGS);
/** The fingerprint of the plan or preview that the founder read. */
const reviewed = z.string().optional();

/** A source is the name of a template or a draft, `CURRENT` or `UNFINISHED`. */
export const bySource = z.object({ source: z.string() });
export const bySetting = z.object({ setting });
export const dialMove = z.object({ setting, reviewed });
export const founding = z.object({
  source: z.string().default(CURRENT),
  /** A spec's text, which is used in place of `source`. An agent cannot give one, and saves a draft instead. */
  spec: z.string().max(MAX_SPEC_LENGTH).optional(),
  setting: setting.optional(),
  reviewed,
});
/** `name` only labels the mistakes that are found in `text`. */
export const specFile = z.object({ name: z.string(), text: z.string() });
export const generation = z.object({
  spec: z.union([z.enum(TEMPLATES), specFile]),
  setting: setting.optional(),
  /** The text of an arcade_verbs.json. */
  catalog: z.string().optional(),
});

/** A template or a draft. */
export interface Offer {
  source: string;
  name: string;
  pitch: string;
  roles: string[];
  apps: string[];
  tasks: number;
  author?: string;
}

export interface Offers {
  templates: Offer[];
  drafts: Offer[];
}

/** Something that is left for the founder to do once the company is founded. */
export interface NextStep {
  text: string;
  commands: string[];
}

export interface CompanyView {
  name: string;
  slug: string;
  pitch: string;
  setting: DialSetting;
  roles: {
    name: string;
    title: string;
    does: string;
    profile: string;
    /** The most that the role may do in each app. */
    grants: { app: string; verb: Verb }[];
    limits: string[];
  }[];
  tasks: { id: string; title: string; body: string; role: string; every?: string }[];
  next: NextStep[];
}

export interface StepReport {
  title: string;
  state: 'waiting' | 'running' | 'done' | 'failed';
  error?: string;
}

export interface CompanyStatus {
  company?: CompanyView & { source: string };
  /** The founding that is under way, or that stopped partway. */
  attempt?: { source: string; name: string; steps: StepReport[]; running: boolean };
  settings: { setting: DialSetting; summary: string }[];
}

/** What a founding or a move of the dial would do to the policy, and would have done to recent calls. */
export interface CompanyReview {
  preview: PolicyPreview;
  edits: HandEdit[];
  warnings: string[];
  /** Differs if the spec, the setting or either policy does. */
  fingerprint: string;
}

/** The spec's text comes back even when it has a problem, so that the founder can mend it. */
export interface PlanOrProblem {
  spec: string;
  /** `obstacle` says why the founding cannot start on this machine. */
  plan?: CompanyReview & { company: CompanyView; steps: string[]; notes: string[]; obstacle?: string };
  problem?: string;
}

export interface DialMoved {
  setting: DialSetting;
  changed: boolean;
}

export interface GeneratedPolicy {
  text: string;
  data: JsonObject;
  /** Empty unless some part of it probably does not do what was meant. */
  warnings: Problem[];
}
