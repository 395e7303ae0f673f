// Jobs, their mandates and their drift, as clients send and see them.
import { z } from 'zod';
import { isObject, type JsonObject } from '../../engine/json.ts';
import type { DriftAction } from '../../engine/mandate/judge.ts';
import {
  FAMILIES,
  MOST_SHIPS_A_RUN,
  type Mandate,
  type MandateRule,
  type RuleName,
} from '../../engine/mandate/mandate.ts';
import type { Confinement } from './confinement.ts';

export { MOST_SHIPS_A_RUN };

/** A job's key, id or name. An id or a name may follow `PROFILE/`. */
const job = z.string().min(1).max(400);
const pathOnGate = z.string().min(1).max(4096);
/** Null takes the limit away. */
const budget = z.int().min(0).max(1_000_000).nullish();
const rule = z.strictObject({ family: z.enum(FAMILIES), text: z.string() });
/** `file` only names the text in errors. */
const mandateFile = z.strictObject({ file: z.string().max(4096), text: z.string() });
/** Leaves a pending version alone if the founder made it. */
const keepEdits = z.boolean().optional();

export const nothing = z.strictObject({});
export const oneJob = z.strictObject({ job });
export const anyJob = oneJob.partial();
export const chat = z.strictObject({ session: z.string().min(1).max(256).optional() });
export const jobForChat = oneJob.extend(chat.shape);
export const someDrift = oneJob.extend({ ids: z.array(z.int().min(1)).min(1).max(1000) });
/** `sha256` is of the text that the founder was looking at, so that a later change is refused as stale. */
export const seenText = oneJob.extend({ sha256: z.string() });
/** What is left out stays as it is, though a first mandate is confined if it can be. A `perRun` of 0 takes a ship out. */
export const termsChoice = oneJob.extend({
  confine: z.boolean().optional(),
  ships: z
    .array(z.strictObject({ name: z.string().min(1).max(400), perRun: z.int().min(0).max(MOST_SHIPS_A_RUN) }))
    .max(1000)
    .optional(),
});
export const amendment = termsChoice.extend({ sha256: z.string().optional() });
export const approval = amendment.extend({ observe: z.boolean().optional() });
/** `learnFrom` is `history`, `cron:JOB`, or the path of a host's transcripts. Both paths are on the gate's machine. */
export const proposal = oneJob.extend({ learnFrom: pathOnGate.optional(), workdir: pathOnGate.optional() });
export const edit = seenText.extend({
  drop: rule.optional(),
  add: rule.optional(),
  maxWritesPerRun: budget,
  maxDeletesPerRun: budget,
});
export const widening = someDrift.extend({
  pattern: z.boolean().optional(),
  /** Puts the wider mandate in force in the same step, without anything else that is pending. */
  approve: z.boolean().optional(),
  sha256: z.string().optional(),
});
export const fileImport = mandateFile.extend({ job: job.optional(), keepEdits });
export const foundImport = z.strictObject({ profile: z.string(), id: z.string(), keepEdits });

export const settings = z.strictObject({
  /** For jobs that have no mode of their own. */
  mode: z.enum(['observe', 'enforce']),
  unattended_violation: z.literal('block', 'It can only be "block", since nobody is there to ask'),
  /** `approve` raises a card. */
  interactive_violation: z.enum(['approve', 'block']),
  observe_all_cron: z.boolean(),
});

export const recordedCall = z.object({
  run: z.union([z.string(), z.number()]).transform(String).default(''),
  tool: z.string().min(1),
  input: z.custom<JsonObject>(isObject, 'It must be an object').default({}),
  cwd: z.string().optional(),
});
const paths = z.array(z.string());
const runSoFar = z.strictObject({
  folders: paths,
  changed: paths,
  created: paths,
  writes: z.int(),
  deletes: z.int(),
});
/** `workdir`, like the paths in the calls, is on the gate's machine. */
export const recordedRuns = z.strictObject({
  calls: z.array(recordedCall),
  workdir: z.string(),
  job: z.string(),
  prompt: z.string().optional(),
});
/** With no `call`, only the file is checked. `folder`, on the gate's machine, is where a relative workdir starts. */
export const callToCheck = mandateFile.extend({
  folder: z.string(),
  call: recordedCall.optional(),
  run: runSoFar.optional(),
});

export const namesPath = (learnFrom: string): boolean => !/^history$|^cron:/.test(learnFrom);

export type MandateSettings = z.output<typeof settings>;
export type TermsChoice = Omit<z.output<typeof termsChoice>, 'job'>;
export type Mode = MandateSettings['mode'];

/** Names a version of a mandate, and the only text that may stand under that name. */
export interface Pin {
  version: number;
  sha256: string;
}

export interface MandateVersion extends Pin {
  text: string;
  mandate: Mandate;
  source: 'proposed' | 'edited' | 'widened' | 'imported';
  /** What the job was seen to do and this version would block. */
  leftOut?: string[];
  /** The rules that the founder dropped while making this version, so that they can be put back. */
  dropped?: MandateRule[];
}

export interface JobIdentity {
  /** Countersign's own id, which never changes. What is stored about the job is filed under it. */
  key: string;
  profile: string;
  /** The host's id. */
  id: string;
  name: string;
  /** The job is known by its name alone, until a job of that name calls. */
  awaited?: boolean;
  /** Absent for a job that Hermes runs, or that is not Hermes's. */
  inHermes?: 'disabled' | 'removed';
}

export interface JobSummary extends JobIdentity {
  mode: Mode;
  /** What becomes of its shell commands now. Absent when they run unconfined. */
  confinement?: Confinement;
  approved?: Pin;
  pending?: Pin;
  /** Those learned from history included. */
  runs: number;
  lastRunAt?: number;
  openDrift: number;
}

export type ConfinedJob = Required<Pick<JobSummary, 'name' | 'profile' | 'confinement'>>;

export interface RuleView extends MandateRule {
  /** `added` and `removed` by the pending version. */
  state: 'allowed' | 'added' | 'removed';
  evidence: string;
  risk?: string;
}

export interface DriftFacts {
  id: number;
  run: string;
  at: number;
  action: DriftAction;
  /** How often the run made this call. */
  times: number;
  bySubagent?: boolean;
}

export interface DriftView extends DriftFacts {
  job: Pick<JobIdentity, 'key' | 'profile' | 'name'>;
  /** `widened`: the approved mandate allows it. `pending`: the pending version would. */
  state: 'open' | 'pending' | 'widened' | 'dismissed';
  unread: boolean;
  call: string;
  track: Track['name'];
  /** The same for calls that were stopped for the same reason. */
  cause: string;
  /** The most serious first. */
  reasons: string[];
  secret: boolean;
  canWiden: boolean;
}

/** One line of a mandate's chart: the rules of one kind, and the drift beyond them, oldest first. */
export interface Track {
  name: 'tools' | 'paths' | 'commands' | 'hosts';
  rules: RuleView[];
  drift: DriftView[];
}

export interface ShipView {
  name: string;
  /** What it does, as its card said. */
  text?: string;
  /** How often a run may make it without a card. 0 for one that is only offered. */
  perRun: number;
  seen?: { times: number; runs: number; mostInARun: number };
  warnings: string[];
}

/** What the founder chooses on approving a version. */
export interface TermsView {
  confine: boolean;
  /** Why confinement is not offered, with what to install or update. */
  obstacle?: string;
  /** About its confinement. */
  warnings: string[];
  ships: ShipView[];
}

export interface TermsPreview extends TermsView {
  /** The file with these terms, and how it differs from the approved one if it does. */
  text: string;
  diff?: string;
}

export interface ApprovalPreview {
  diff: string;
  /** About the terms. */
  lines: string[];
  warnings: string[];
}

export interface JobDetail extends JobSummary {
  workdir?: string;
  tracks: Track[];
  /** The version that edits start from: the pending one, or else the approved one. */
  shown?: Pick<MandateVersion, keyof Pin | 'source' | 'text'> &
    Pick<Mandate, 'maxWritesPerRun' | 'maxDeletesPerRun'> & {
      leftOut: string[];
      /** What the founder dropped and can put back, beyond the approved rules that `tracks` holds. */
      dropped: RuleView[];
    };
  /** From the approved version to the pending one. */
  diff?: string;
  /** Those that approving `shown` would give, if the founder chose nothing. */
  terms?: TermsView;
  /** What undo would bring back. */
  previous?: Pin;
  modeAfterUndo: Mode;
  /** What undo would change of its confinement and named ships. */
  undoNotes: string[];
  /** Runs have stopped adding rules. It is false once a mandate is approved. */
  settled: boolean;
  /** The prompt differs from the pinned one, and pinning it anew would add these rules to the next proposal. */
  promptEdit?: { sha256: string; adds: RuleName[] };
  /** What keeps the job from being governed as it should be. */
  problems: string[];
  /** About the pending version. */
  warnings: string[];
}

export interface ProposedJob extends JobDetail {
  /** What was read from history. Blocked and malformed calls are `skipped`. */
  learned?: { runs: number; calls: number; skipped: number };
}

export interface WideningPreview {
  sha256: string;
  added: RuleView[];
  /** The budgets that it raises, in files a run. */
  raised: { budget: 'writes' | 'deletes'; from: number; to: number }[];
  diff: string;
  warnings: string[];
  /** The ids of those calls that the new rules would not be enough for. */
  stillBlocked: number[];
  /** Other calls on record that only the wider mandate allows. */
  alsoAllows: string[];
}

/** An approved mandate in the Mandate plugin's database. */
export interface FoundMandate {
  profile: string;
  /** The plugin's id for the job. Empty when its whole database cannot be read. */
  id: string;
  name: string;
  problem?: string;
  rules: number;
  risks: string[];
  /** The job's key, once this mandate is its pending or an approved version. */
  importedAs?: string;
}

export interface ImportedJob extends JobSummary {
  risks: string[];
  /** Nothing was imported, because of `keepEdits`. */
  keptEdits?: true;
}

export interface HealthCheck {
  ok: boolean;
  text: string;
}

export interface LearnedFile {
  text: string;
  warnings: string[];
}

export interface CheckedCall {
  violations: { family: string; subject: string; cause: string; message: string }[];
  /** To be sent with the next call of the same run. */
  run: z.output<typeof runSoFar>;
}
