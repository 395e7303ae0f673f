import { z } from 'zod';
import { writtenAmount } from '../../engine/policy/schema.ts';
import type { Verb } from './call.ts';
import { Refusal } from './errors.ts';
import type { RoleSummary } from './status.ts';
import { formatProblem, type Problem } from './text.ts';

export const draft = z.object({ text: z.string() });

/** With the `basedOn` of an edit, saving is refused if the policy or its file has changed since. */
export const draftToSave = draft.extend({ basedOn: z.string().optional() });

const timezone = z.string().regex(/^[\w/+-]+$/);
export const starterOptions = z.object({ timezone: timezone.optional() });

/** A policy file on the client's disk, with all that loading it needs. */
export const source = draft.extend({
  /** The text of a catalog that stands in for `catalog: true`. */
  catalog: z.string().optional(),
  /** The text of the file at `FileCheck.catalogPath`, or why the client could not read it. */
  catalogFile: z.object({ text: z.string().optional(), error: z.string().optional() }).optional(),
  /** The MCP servers and command tools that a role may be granted without their being declared. */
  localToolkits: z.array(z.string()).optional(),
});

export type PolicySource = z.output<typeof source>;

/** One line of `policy decide`. */
export const question = z
  .object({
    role: z.string().nullish(),
    profile: z.string().nullish(),
    tool: z.string().trim().min(1),
    input: z.unknown().optional(),
    /** The folder that the call is made in, which safeguards and effect rules read. */
    cwd: z.string().nullish().catch(undefined),
    halted: z.union([z.boolean(), z.string()]).nullish(),
    spent_today: writtenAmount.nullish(),
  })
  .refine(({ role, profile }) => (role ?? profile) != null, 'Give a role or a profile');

export const questionForSource = question.safeExtend({ policy: source });

export type Question = z.output<typeof question>;

export interface Answer {
  allowed: boolean;
  role: string | null;
  tool: string;
  verb: Verb | null;
  toolkit: string | null;
  reason: string;
  rule: string | null;
  requires_approval: boolean;
  amount: number | null;
  currency?: string;
  exit: boolean;
  /** A ship that runs with no card, because the role has `approval: mandate`. */
  mandate: boolean;
  code: string | null;
}

/** A policy with problems does not load. One with warnings does. */
export interface PolicyCheck {
  problems: Problem[];
  warnings: Problem[];
}

export const invalidPolicy = (file: string, problems: Problem[]): Refusal =>
  new Refusal('invalid_policy', problems.map((problem) => formatProblem(file, problem)).join('\n'));

export interface FileCheck extends PolicyCheck {
  /** Absent if it does not load. It is not `sound` if some part probably does not do what was meant. */
  loaded?: { rules: number; effectRules: number; roles: number; sound: boolean };
  /** The catalog file that the policy names. The client reads it, and asks again. */
  catalogPath?: string;
}

/** policy.yaml or its catalog file, where either differs from what is in force. */
export interface PolicyEdit {
  text: string;
  hash: string;
  diff: string;
  problems: Problem[];
}

export interface PolicyView {
  /** Where policy.yaml is, on the gate's machine. */
  path: string;
  /** Absent until a policy has been accepted. */
  text?: string;
  edit?: PolicyEdit;
  warnings: Problem[];
  roles: RoleSummary[];
}

/** `exception`: a card that asks the founder to go over a limit. */
export type Treatment = 'runs' | 'card' | 'exception' | 'denied';

export interface ChangedCalls {
  profile: string;
  role?: string;
  tool: string;
  before: Treatment;
  after: Treatment;
  /** Why, under the new policy. */
  reason: string;
  count: number;
  /** What the latest of them did, such as "Pushes to origin/main", or else its command, path or address. It holds an agent's text. */
  example?: string;
}

export interface ConfinementChange {
  text: string;
  loosens: boolean;
}

/** What another policy would have changed in recent calls. */
export interface Replay {
  examined: number;
  /** How many of those show no change in what their receipts kept, but might in what they did not. */
  unjudged: number;
  changes: ChangedCalls[];
  /** Absent when the same roles and profiles are confined as before. */
  confinement?: ConfinementChange[];
  /** Sentences on what this replay cannot tell. */
  caveats: string[];
}

export type PolicyPreview =
  { ok: false; problems: Problem[] } | ({ ok: true; diff: string; warnings: Problem[] } & Replay);
