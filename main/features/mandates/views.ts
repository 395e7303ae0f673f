// What the screens and the command line are told about jobs and their drift, in plain data.
import { sha256 } from '../../../engine/json.ts';
import { groundOf } from '../../../engine/mandate/check.ts';
import { describeEvidence } from '../../../engine/mandate/format.ts';
import {
  ruleKey,
  sortRules,
  type Family,
  type Mandate,
  type Rule,
  type RuleName,
} from '../../../engine/mandate/mandate.ts';
import { promptRules } from '../../../engine/mandate/prompt.ts';
import { riskOf, warningsOf } from '../../../engine/mandate/risks.ts';
import type { Shape } from '../../../engine/mandate/footprint.ts';
import type { Violation } from '../../../engine/mandate/violation.ts';
import { textDiff } from '../../system/text-diff.ts';
import { editWarnings } from './edit-warnings.ts';
import { cronJobOf } from './hermes-jobs.ts';
import { answers, type Drift } from './inbox.ts';
import type { Pin, WatchedJob } from './jobs.ts';
import { isSettled } from './learning.ts';
import { isRemote, modeOf, type Parts } from './parts.ts';
import { ROOM_IN_A_RUN } from './runs.ts';
import type { Mode } from './settings.ts';
import { silenceOf } from './silence.ts';
import { modeAfterUndo, pinOf, type Version } from './versions.ts';
import { pinOfPrompt } from './watching.ts';

/** From the least to the most telling. */
const TRACKS = ['tools', 'paths', 'commands', 'hosts'] as const;
export type TrackName = (typeof TRACKS)[number];

export interface JobSummary extends Pick<
  WatchedJob,
  'key' | 'profile' | 'id' | 'name' | 'awaited' | 'inHermes' | 'lastRunAt'
> {
  mode: Mode;
  approved?: Pin;
  pending?: Pin;
  /** Those learned from history included. */
  runs: number;
  openDrift: number;
}

export interface RuleView extends Rule {
  /** `added` and `removed` by the pending version. */
  state: 'allowed' | 'added' | 'removed';
  evidence: string;
  risk?: string;
}

export interface DriftView extends Pick<Drift, 'id' | 'run' | 'at' | 'action' | 'times' | 'bySubagent'> {
  job: Pick<WatchedJob, 'key' | 'profile' | 'name'>;
  /** `widened`: the approved mandate allows it now. `pending`: the pending version would. */
  state: 'open' | 'pending' | 'widened' | 'dismissed';
  unread: boolean;
  call: string;
  track: TrackName;
  /** The same for calls that were stopped for the same reason. */
  cause: string;
  /** The most telling first. */
  reasons: string[];
  secret: boolean;
  canWiden: boolean;
}

/** One line of the Leash Line. */
export interface Track {
  name: TrackName;
  rules: RuleView[];
  /** Oldest first. */
  drift: DriftView[];
}

export interface JobDetail extends JobSummary {
  workdir?: string;
  tracks: Track[];
  /** The version that edits start from: the pending one, or else the approved one. */
  shown?: Pin &
    Pick<Version, 'source' | 'text'> &
    Pick<Mandate, 'maxWritesPerRun' | 'maxDeletesPerRun'> & {
      leftOut: string[];
      /** What the founder dropped and can put back, beyond the approved rules that `tracks` holds. */
      dropped: RuleView[];
    };
  /** From the approved version to the pending one. */
  diff?: string;
  /** What undo would bring back. */
  previous?: Pin;
  modeAfterUndo: Mode;
  /** Runs have stopped adding rules. Asked only until a mandate is approved. */
  settled: boolean;
  /** The prompt is no longer the pinned one, and pinning it anew would add these to the next proposal. */
  promptEdit?: { sha256: string; adds: RuleName[] };
  /** What keeps the job from being governed as it should be. */
  problems: string[];
  /** About the pending version. */
  warnings: string[];
}

function trackOf(family: Family | 'budget'): TrackName {
  return TRACKS.find((name) => name === family) ?? 'paths';
}

/** A credential or a strange host says more about a call than the tool that reached for it. */
function byWeight(violations: Violation[]): Violation[] {
  const weight = ({ secret, family }: Violation): number =>
    secret ? TRACKS.length : TRACKS.indexOf(trackOf(family));
  return violations.toSorted((first, second) => weight(second) - weight(first));
}

/** A call on one line, with paths from the workdir. A command is left as it was typed. */
export function callText({ workdir }: WatchedJob, { tool, summary }: Shape): string {
  return workdir && tool !== 'terminal' ? summary.replaceAll(` ${workdir}/`, ' ') : summary;
}

/** Oldest first. */
export function driftOf({ inbox, versions }: Parts, job: WatchedJob): DriftView[] {
  const drifts = inbox.of(job);
  if (drifts.length === 0) return [];
  const approved = versions.inForce(job);
  const draft = versions.pending(job);
  const pending = draft && versions.compile(job, draft.mandate);
  const stateOf = (drift: Drift): DriftView['state'] => {
    if (approved && answers(approved, drift)) return 'widened';
    if (drift.dismissed) return 'dismissed';
    return pending && answers(pending, drift) ? 'pending' : 'open';
  };
  return drifts.map((drift) => {
    const { id, run, at, action, times, bySubagent, shape } = drift;
    const violations = byWeight(drift.violations);
    return {
      ...{ id, run, at, action, times, bySubagent },
      job: { key: job.key, profile: job.profile, name: job.name },
      state: stateOf(drift),
      unread: !drift.read,
      call: callText(job, shape),
      track: trackOf(violations[0]?.family ?? 'tools'),
      cause: violations[0]?.cause ?? '',
      reasons: violations.map(({ message }) => message),
      secret: violations.some(({ secret }) => secret),
      canWiden: violations.every(({ exactly }) => exactly),
    };
  });
}

export function summaryOf(parts: Parts, job: WatchedJob, drift = driftOf(parts, job)): JobSummary {
  const { key, profile, id, name, awaited, inHermes, lastRunAt, pending } = job;
  return {
    ...{ key, profile, id, name, awaited, inHermes, lastRunAt, pending },
    mode: modeOf(parts, job),
    approved: pinOf(job.approvals.at(-1)),
    runs: job.runs + parts.runs.observed(job).filter(({ kind }) => kind === 'history').length,
    openDrift: drift.filter(({ state }) => state === 'open' || state === 'pending').length,
  };
}

export function compareRules(before: Mandate | undefined, after: Mandate | undefined): RuleView[] {
  const [old, kept] = [before, after].map((mandate) => new Set(mandate?.rules.map(ruleKey)));
  return sortRules([...(after?.rules ?? []), ...(before?.rules ?? [])]).map((rule) => ({
    ...rule,
    state: !kept?.has(ruleKey(rule)) ? 'removed' : old?.has(ruleKey(rule)) ? 'allowed' : 'added',
    evidence: describeEvidence(rule),
    risk: riskOf(rule),
  }));
}

/** One sentence for each risky rule that `after` adds. */
export function addedRisks(before: Mandate | undefined, after: Mandate): string[] {
  return compareRules(before, after).flatMap(({ state, family, text, risk }) =>
    state === 'added' && risk ? [`${family} ${text}: ${risk}`] : [],
  );
}

export const mandateDiff = (before: string | undefined, after: string | undefined): string =>
  textDiff('mandate.yaml', before ?? '', after ?? '');

export function promptEditOf(parts: Parts, job: WatchedJob): JobDetail['promptEdit'] {
  const prompt = cronJobOf(parts, job)?.prompt;
  if (prompt === undefined || sha256(prompt) === job.prompt?.sha256) return undefined;
  const ground = groundOf(job.workdir ?? parts.disk.home, parts.disk);
  const pinned = new Set(promptRules(job.prompt?.text ?? '', ground).map(ruleKey));
  const edited = pinOfPrompt(prompt);
  const named = new Map(promptRules(edited.text, ground).map((rule) => [ruleKey(rule), rule]));
  return {
    sha256: edited.sha256,
    adds: [...named].flatMap(([key, rule]) => (pinned.has(key) ? [] : [rule])),
  };
}

export function problemsOf(parts: Parts, job: WatchedJob): string[] {
  const { versions, core } = parts;
  const isEnforced = modeOf(parts, job) === 'enforce';
  const name = `${job.name} (${job.profile})`;
  return [
    isRemote(parts, job.profile) && `${name} runs on another machine, so no mandate applies to it.`,
    !core.badges.list().some(({ profile }) => profile === job.profile) &&
      `${name} is not governed, because its profile has no badge.`,
    job.approvals.length > 0 &&
      !versions.approved(job) &&
      `The mandate of ${name} no longer matches the SHA-256 that was approved${isEnforced ? ', so every call is blocked' : ''}. Undo it, or approve a new one.`,
    job.pending &&
      !versions.pending(job) &&
      `The pending mandate of ${name} has been altered. Propose it again.`,
    isEnforced &&
      job.approvals.length === 0 &&
      `${name} is enforced and has no mandate, so every call is blocked.`,
    silenceOf(parts, job),
  ].filter((problem) => typeof problem === 'string');
}

/** What the founder should know of a pending mandate, beyond its rules. */
export function warningsAbout(parts: Parts, job: WatchedJob, pending: Version): string[] {
  const { mandate } = pending;
  const workdir = parts.versions.compile(job, mandate).ground.workdir;
  const usual = job.approvals.length > 0 ? parts.versions.inForce(job)?.ground.workdir : job.workdir;
  const isCutShort = parts.runs.observed(job).some(({ size }) => size >= ROOM_IN_A_RUN);
  return [
    ...editWarnings(parts, job, pending),
    ...warningsOf(mandate),
    ...(usual && usual !== workdir ? [`Its paths start from ${workdir}, and no longer from ${usual}.`] : []),
    ...(isCutShort ? ['A run made more calls than are kept, so its last ones were not learned from.'] : []),
  ];
}

/** A refused tool counts as dropped for as long as it is refused. */
function droppedRules({ mandate }: Version, dropped: Rule[], listed: RuleView[]): RuleView[] {
  const refused = (mandate.refusedTools ?? []).map((text): Rule => ({
    family: 'tools',
    text,
    seen: 0,
    fromHistory: 0,
  }));
  const keys = new Set(listed.map(ruleKey));
  const rules = [...dropped, ...refused].filter((rule) => !keys.has(ruleKey(rule)));
  return compareRules({ ...mandate, rules }, undefined);
}

export function detailOf(parts: Parts, job: WatchedJob): JobDetail {
  const [approved, pending] = [parts.versions.approved(job), parts.versions.pending(job)];
  const shown = pending ?? approved;
  const rules = compareRules(approved?.mandate, shown?.mandate);
  const drift = driftOf(parts, job);
  return {
    ...summaryOf(parts, job, drift),
    workdir: shown?.mandate.workdir || job.workdir,
    tracks: TRACKS.map((name) => ({
      name,
      rules: rules.filter(({ family }) => trackOf(family) === name),
      drift: drift.filter(({ track, state }) => track === name && state !== 'dismissed'),
    })),
    shown: shown && {
      version: shown.version,
      sha256: shown.sha256,
      source: shown.source,
      text: shown.text,
      maxWritesPerRun: shown.mandate.maxWritesPerRun,
      maxDeletesPerRun: shown.mandate.maxDeletesPerRun,
      leftOut: pending?.leftOut ?? [],
      dropped: droppedRules(shown, pending?.dropped ?? [], rules),
    },
    diff: pending && mandateDiff(approved?.text, pending.text),
    previous: pinOf(job.approvals.at(-2)),
    modeAfterUndo: modeAfterUndo(job) ?? modeOf(parts, job),
    settled: job.approvals.length === 0 && isSettled(parts, job),
    promptEdit: promptEditOf(parts, job),
    problems: problemsOf(parts, job),
    warnings: pending ? warningsAbout(parts, job, pending) : [],
  };
}
