// What the screens and the command line are told about jobs and their drift.
import type { Disk } from '../../../engine/effects/disk.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { pathBaseOf } from '../../../engine/mandate/check.ts';
import { editWarnings } from '../../../engine/mandate/edit-warnings.ts';
import type { CallFootprint } from '../../../engine/mandate/footprint.ts';
import { describeEvidence } from '../../../engine/mandate/format.ts';
import {
  ruleKey,
  sortRules,
  unseenRule,
  type Mandate,
  type MandateRule,
} from '../../../engine/mandate/mandate.ts';
import { promptRules } from '../../../engine/mandate/prompt.ts';
import { stillLeftOut, watchingGaps } from '../../../engine/mandate/proposal.ts';
import { riskOf, warningsOf } from '../../../engine/mandate/risks.ts';
import type { Violation } from '../../../engine/mandate/violation.ts';
import type { DriftView, JobDetail, JobSummary, MandateVersion, RuleView } from '../../protocol/mandates.ts';
import { deniedText } from '../../protocol/wording/confinement.ts';
import { textDiff } from '../../system/text-diff.ts';
import { resolves, type Drift } from './inbox.ts';
import { scheduledJob, type JobHost } from './job-host.ts';
import type { JobTerms } from './job-terms.ts';
import type { WatchedJob } from './jobs.ts';
import type { Learner } from './learning.ts';
import type { JobRecords } from './records.ts';
import { ROOM_IN_A_RUN } from './runs.ts';
import { termChanges } from './term-changes.ts';
import { modeAfterUndo, pinOf } from './versions.ts';
import { pinOfPrompt, type JobWatcher } from './watching.ts';

export type JobViews = ReturnType<typeof createJobViews>;

/** From the least serious kind of drift to the most. */
const TRACKS = ['tools', 'paths', 'commands', 'hosts'] as const;

const trackOf = (family: Violation['family']) =>
  family === 'program_hosts' ? 'hosts' : (TRACKS.find((name) => name === family) ?? 'paths');

/** A credential or a strange host says more about a call than the tool that reached for it. */
const weightOf = ({ secret, family }: Violation): number =>
  secret ? TRACKS.length : TRACKS.indexOf(trackOf(family));

/** A call on one line, with paths from the workdir. A command is left as it was typed. */
export function callText({ workdir }: WatchedJob, { tool, summary }: CallFootprint): string {
  return workdir && tool !== 'terminal' ? summary.replaceAll(` ${workdir}/`, ' ') : summary;
}

export function compareRules(before: MandateRule[] = [], after: MandateRule[] = []): RuleView[] {
  const [old, kept] = [new Set(before.map(ruleKey)), new Set(after.map(ruleKey))];
  return sortRules([...after, ...before]).map((rule) => ({
    ...rule,
    state: !kept.has(ruleKey(rule)) ? 'removed' : old.has(ruleKey(rule)) ? 'allowed' : 'added',
    evidence: describeEvidence(rule),
    risk: riskOf(rule),
  }));
}

/** One sentence for each risky rule that `after` adds. */
export function addedRisks(before: Mandate | undefined, after: Mandate): string[] {
  return compareRules(before?.rules, after.rules).flatMap(({ state, family, text, risk }) =>
    state === 'added' && risk ? [`${family} ${text}: ${risk}`] : [],
  );
}

export const mandateDiff = (before = '', after = ''): string => textDiff('mandate.yaml', before, after);

/** The dropped rules that `listed` lacks. A refused tool counts as dropped for as long as it is refused. */
function droppedRules(
  { refusedTools = [] }: Mandate,
  dropped: MandateRule[],
  listed: MandateRule[],
): RuleView[] {
  const refused = refusedTools.map((text) => unseenRule({ family: 'tools', text }));
  const keys = new Set(listed.map(ruleKey));
  return compareRules([...dropped, ...refused].filter((rule) => !keys.has(ruleKey(rule))));
}

export function createJobViews(
  { jobs, versions, runs, inbox }: JobRecords,
  watcher: JobWatcher,
  learner: Learner,
  terms: JobTerms,
  host: JobHost,
  disk: Disk,
) {
  /** Oldest first. */
  function driftOf(job: WatchedJob): DriftView[] {
    const drifts = inbox.of(job);
    if (drifts.length === 0) return [];
    const approved = versions.inForce(job);
    const draft = versions.pending(job);
    const pending = draft && versions.compile(job, draft.mandate);
    const stateOf = (drift: Drift): DriftView['state'] => {
      if (approved && resolves(approved, drift)) return 'widened';
      if (drift.dismissed) return 'dismissed';
      return pending && resolves(pending, drift) ? 'pending' : 'open';
    };
    return drifts.map((drift) => {
      const { id, run, at, action, times, bySubagent } = drift;
      const violations = drift.violations.toSorted((first, second) => weightOf(second) - weightOf(first));
      return {
        ...{ id, run, at, action, times, bySubagent },
        job: { key: job.key, profile: job.profile, name: job.name },
        state: stateOf(drift),
        unread: !drift.read,
        call: callText(job, drift.shape),
        track: trackOf(violations[0]?.family ?? 'tools'),
        cause: violations[0]?.cause ?? '',
        reasons: violations.map(({ message }) => message),
        secret: violations.some(({ secret }) => secret),
        canWiden: violations.every(({ exactly }) => exactly),
      };
    });
  }

  function summaryOf(job: WatchedJob, drift = driftOf(job)): JobSummary {
    const { key, profile, id, name, awaited, inHermes, lastRunAt, pending } = job;
    return {
      ...{ key, profile, id, name, awaited, inHermes, lastRunAt, pending },
      mode: jobs.modeOf(job),
      confinement: terms.confinement(job),
      approved: pinOf(job.approvals.at(-1)),
      runs: job.runs + runs.observed(job).filter(({ kind }) => kind === 'history').length,
      openDrift: drift.filter(({ state }) => state === 'open' || state === 'pending').length,
    };
  }

  function promptEditOf(job: WatchedJob): JobDetail['promptEdit'] {
    const prompt = scheduledJob(host, job)?.prompt;
    if (prompt === undefined || sha256(prompt) === job.prompt?.sha256) return undefined;
    const base = pathBaseOf(job.workdir ?? disk.home, disk);
    const pinned = new Set(promptRules(job.prompt?.text ?? '', base).map(ruleKey));
    const edited = pinOfPrompt(prompt);
    const named = new Map(promptRules(edited.text, base).map((rule) => [ruleKey(rule), rule]));
    return { sha256: edited.sha256, adds: [...named.values()].filter((rule) => !pinned.has(ruleKey(rule))) };
  }

  function problemsOf(job: WatchedJob): string[] {
    const isEnforced = jobs.modeOf(job) === 'enforce';
    const [name, badge] = [`${job.name} (${job.profile})`, watcher.badgeOf(job.profile)];
    const obstacle = terms.confinement(job)?.obstacle;
    return [
      badge?.remote && `${name} runs on another machine, so no mandate applies to it.`,
      !badge && `${name} is not governed, because its profile has no badge.`,
      job.approvals.length > 0 &&
        !versions.approved(job) &&
        `The mandate of ${name} no longer matches the SHA-256 that was approved${isEnforced ? ', so every call is blocked' : ''}. Undo it, or approve a new one.`,
      job.pending &&
        !versions.pending(job) &&
        `The pending mandate of ${name} has been altered. Propose it again.`,
      isEnforced &&
        job.approvals.length === 0 &&
        `${name} is enforced and has no mandate, so every call is blocked.`,
      obstacle && !badge?.remote && deniedText(name, obstacle),
      watcher.silenceOf(job),
    ].filter((problem) => typeof problem === 'string');
  }

  /** What the founder should know of a pending mandate, beyond its rules. */
  function warningsAbout(job: WatchedJob, { mandate, leftOut, dropped = [] }: MandateVersion): string[] {
    const compiled = versions.compile(job, mandate);
    const { workdir } = compiled.base;
    const usual = job.approvals.length > 0 ? versions.inForce(job)?.base.workdir : job.workdir;
    const hasMoved = usual && usual !== workdir;
    const isCutShort = runs.observed(job).some(({ size }) => size >= ROOM_IN_A_RUN);
    return [
      ...editWarnings(compiled, dropped, dropped.length > 0 ? runs.observations(job) : [], disk),
      ...warningsOf(mandate),
      ...(leftOut ? watchingGaps(runs.observations(job)) : []),
      ...(hasMoved ? [`Its paths start from ${workdir}, and no longer from ${usual}.`] : []),
      ...(isCutShort ? ['A run made more calls than are kept, so its last ones were not learned from.'] : []),
    ];
  }

  function detailOf(job: WatchedJob): JobDetail {
    const [approved, pending] = [versions.approved(job), versions.pending(job)];
    const shown = pending ?? approved;
    const rules = compareRules(approved?.mandate.rules, shown?.mandate.rules);
    const drift = driftOf(job);
    return {
      ...summaryOf(job, drift),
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
        leftOut: stillLeftOut(pending?.leftOut ?? [], terms.chosen(job, shown, {}).mandate),
        dropped: droppedRules(shown.mandate, pending?.dropped ?? [], rules),
      },
      diff: pending && mandateDiff(approved?.text, pending.text),
      terms: shown && terms.viewOf(job, terms.chosen(job, shown, {}).mandate),
      previous: pinOf(job.approvals.at(-2)),
      modeAfterUndo: modeAfterUndo(job) ?? jobs.modeOf(job),
      undoNotes: termChanges(approved?.mandate, versions.read(job, job.approvals.at(-2))?.mandate),
      settled: job.approvals.length === 0 && learner.settledAfter(job) !== undefined,
      promptEdit: promptEditOf(job),
      problems: problemsOf(job),
      warnings: pending ? warningsAbout(job, pending) : [],
    };
  }

  return { driftOf, summaryOf, detailOf, promptEditOf, problemsOf, warningsAbout };
}
