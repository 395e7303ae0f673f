// Proposing, editing, approving and undoing a job's mandate.
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { asCompared, withoutRule, withRules } from '../../../engine/mandate/edit.ts';
import { ruleProblem } from '../../../engine/mandate/format.ts';
import { FAMILIES, ruleKey, type RuleName } from '../../../engine/mandate/mandate.ts';
import { plural } from '../../../engine/text/visible.ts';
import { requireWorkdir } from '../../system/disk.ts';
import { command, type RequestText } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import { jobReference, oneJob } from './job-commands.ts';
import type { WatchedJob } from './jobs.ts';
import { learnFrom, namesPath, propose } from './learning.ts';
import { announceChange, modeOf, recordAction, titleOf, type Parts } from './parts.ts';
import type { Mode } from './settings.ts';
import { modeAfterUndo, pinText, type Version } from './versions.ts';
import { addedRisks, detailOf, mandateDiff, promptEditOf, summaryOf, warningsAbout } from './views.ts';
import { findJob, findSighting, requireWatched, sightOrAwait } from './watching.ts';

const path = z.string().min(1).max(4096);
const proposal = z.strictObject({ job: jobReference, learnFrom: path.optional(), workdir: path.optional() });
/** Null takes the limit away. */
const budget = z.int().min(0).max(1_000_000).nullish();
const rule = z.strictObject({ family: z.enum(FAMILIES), text: z.string() });

export const STALE = 'The mandate has changed since you looked at it. Review it again.';

const STOPS_ENFORCING = 'The job is enforced now. This stops that, so every call of it will go ahead.';

export function approvePending(parts: Parts, job: WatchedJob, mode: Mode): void {
  const pending = requirePending(parts, job);
  recordAction(parts, 'approve', job, `${pinText(pending)} of ${job.name} was approved, to ${mode}.`);
  parts.versions.approve(job, pending, modeOf(parts, job), mode);
}

function requirePending({ versions }: Parts, job: WatchedJob, sha256?: string): Version {
  const pending = versions.pending(job);
  if (job.pending && !pending)
    throw new Refusal(
      'altered',
      `The pending mandate of ${titleOf(job)} has been altered. Propose it again.`,
    );
  if (!pending)
    throw new Refusal('nothing_pending', `${titleOf(job)} has no pending mandate. Propose one first.`);
  if (sha256 !== undefined && sha256 !== pending.sha256) throw new Refusal('stale', STALE);
  return pending;
}

/** A proposal is in force nowhere. Only an agent that points at the disk, or would undo the founder's work, must ask. */
function describeProposal(
  parts: Parts,
  input: z.output<typeof proposal>,
  caller: Caller,
): RequestText | undefined {
  if (caller.kind !== 'badge') return undefined;
  const { learnFrom: source = 'history', workdir } = input;
  const found = (namesPath(source) ? sightOrAwait : findSighting)(parts, input.job, caller);
  const pending = 'key' in found ? parts.versions.pending(found) : undefined;
  const lines = [
    namesPath(source) && `Read transcripts from ${source}`,
    workdir !== undefined && `Take ${workdir} as its workdir`,
    pending && pending.source !== 'proposed' && `Replace the ${pending.source} version that is pending`,
  ].filter((line) => typeof line === 'string');
  return lines.length > 0 ? { title: `Propose a mandate for ${found.name}`, lines } : undefined;
}

/** With both, one rule is rewritten. */
function withRuleEdit(
  { versions, disk }: Parts,
  job: WatchedJob,
  base: Version,
  { drop, add: typed }: { drop?: RuleName; add?: RuleName },
): Pick<Version, 'mandate' | 'dropped'> {
  const problem = typed && ruleProblem(typed);
  if (problem) throw new Refusal('invalid_input', problem);
  const isNamed = (name: RuleName | undefined) => (other: RuleName) =>
    name !== undefined && ruleKey(other) === ruleKey(name);
  const dropped = (job.pending && base.dropped) ?? [];
  const mandate = drop ? withoutRule(base.mandate, drop) : base.mandate;
  if (!typed) return { mandate, dropped: [...dropped, ...base.mandate.rules.filter(isNamed(drop))] };
  // A rule that is put back has its evidence again.
  const known = [...dropped, ...base.mandate.rules, ...(versions.approved(job)?.mandate.rules ?? [])];
  const add = known.some(isNamed(typed))
    ? typed
    : asCompared(typed, versions.compile(job, base.mandate).ground, disk);
  return {
    mandate: withRules(mandate, [known.find(isNamed(add)) ?? { ...add, seen: 0, fromHistory: 0 }]),
    dropped: dropped.filter((rule) => !isNamed(add)(rule)),
  };
}

export function versionCommands(parts: Parts) {
  const { versions, jobs } = parts;

  function requireApproved(reference: string, caller: Caller): WatchedJob {
    const job = findJob(parts, reference, caller);
    if (job.approvals.length === 0)
      throw new Refusal('no_mandate', `${titleOf(job)} has no approved mandate.`);
    return job;
  }

  return {
    'mandate.propose': command({
      access: 'loosen',
      input: proposal,
      describe: (input, caller) => describeProposal(parts, input, caller),
      async run({ job: reference, learnFrom: source, workdir: given }, caller) {
        const folder = given && requireWorkdir(parts.disk, given);
        const find = source !== undefined && source !== 'history' ? sightOrAwait : findSighting;
        const job = requireWatched(parts, find(parts, reference, caller));
        const workdir = folder ?? job.workdir;
        const learned =
          source === undefined ? undefined : await learnFrom(parts, job, { source, workdir }, caller);
        const approved = versions.approved(job);
        if (workdir !== job.workdir && approved?.mandate.workdir === '')
          throw new Refusal(
            'invalid_input',
            "The approved mandate's paths start from the job's workdir, so that cannot change.",
          );
        if (workdir !== job.workdir) jobs.update(job, { workdir });
        propose(parts, job);
        announceChange(parts);
        return { ...detailOf(parts, job), learned };
      },
    }),
    'mandate.edit': command({
      access: 'founder',
      input: oneJob.extend({
        /** Of the version that the founder was looking at. */
        sha256: z.string(),
        drop: rule.optional(),
        add: rule.optional(),
        maxWritesPerRun: budget,
        maxDeletesPerRun: budget,
      }),
      run({ job: reference, sha256, drop, add, ...budgets }, caller) {
        const job = findJob(parts, reference, caller);
        const base = versions.pending(job) ?? versions.approved(job);
        if (base?.sha256 !== sha256) throw new Refusal('stale', STALE);
        const { mandate, dropped } = withRuleEdit(parts, job, base, { drop, add });
        const {
          maxWritesPerRun = base.mandate.maxWritesPerRun,
          maxDeletesPerRun = base.mandate.maxDeletesPerRun,
        } = budgets;
        versions.setPending(
          job,
          { ...mandate, maxWritesPerRun, maxDeletesPerRun: maxDeletesPerRun ?? undefined },
          { source: 'edited', leftOut: base.leftOut, dropped },
        );
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
    'mandate.discard': command({
      access: 'local',
      input: oneJob,
      run({ job: reference }, caller) {
        const job = findJob(parts, reference, caller);
        versions.discardPending(job);
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
    'mandate.approve': command({
      access: 'loosen',
      input: oneJob.extend({ observe: z.boolean().optional(), sha256: z.string().optional() }),
      describe({ job: reference, observe, sha256 }, caller) {
        const job = findJob(parts, reference, caller);
        const [approved, pending] = [versions.approved(job), requirePending(parts, job, sha256)];
        return {
          title: `Approve the mandate of ${titleOf(job)} (${job.profile})`,
          lines: [
            `${pinText(pending)}, ${plural(pending.mandate.rules.length, 'rule')}`,
            observe
              ? 'It will only be observed: nothing is blocked.'
              : 'Every call outside it will be blocked.',
          ],
          diff: mandateDiff(approved?.text, pending.text),
          warnings: [
            ...(observe && modeOf(parts, job) === 'enforce' ? [STOPS_ENFORCING] : []),
            ...addedRisks(approved?.mandate, pending.mandate),
            ...warningsAbout(parts, job, pending),
            ...(promptEditOf(parts, job) ? ["The job's prompt has been edited since watching began."] : []),
          ],
        };
      },
      run({ job: reference, observe, sha256 }, caller) {
        const job = findJob(parts, reference, caller);
        requirePending(parts, job, sha256);
        approvePending(parts, job, observe ? 'observe' : 'enforce');
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
    'mandate.undo': command({
      access: 'loosen',
      input: oneJob,
      describe({ job: reference }, caller) {
        const job = requireApproved(reference, caller);
        const [pin, approved] = [job.approvals.at(-2), versions.approved(job)];
        const previous = versions.read(job, pin);
        return {
          title: `Undo the mandate of ${titleOf(job)} (${job.profile})`,
          lines: [
            pin ? `${pinText(pin)} is the mandate again.` : 'It will have no mandate, and only be watched.',
            ...(pin && modeAfterUndo(job) === 'enforce'
              ? ['It is enforced, as it was before that approval.']
              : []),
          ],
          diff: mandateDiff(approved?.text, previous?.text),
          warnings: previous ? addedRisks(approved?.mandate, previous.mandate) : [],
        };
      },
      run({ job: reference }, caller) {
        const job = requireApproved(reference, caller);
        const previous = job.approvals.at(-2);
        recordAction(
          parts,
          'undo',
          job,
          `${job.name} is back to ${previous ? pinText(previous) : 'no mandate'}, to ${modeAfterUndo(job) ?? modeOf(parts, job)}.`,
        );
        versions.undo(job);
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
    'mandate.export': command({
      access: 'read',
      input: oneJob,
      run({ job: reference }, caller) {
        const job = requireApproved(reference, caller);
        const approved = versions.approved(job);
        if (!approved)
          throw new Refusal(
            'altered',
            `The mandate of ${titleOf(job)} no longer matches the SHA-256 that was approved.`,
          );
        return approved;
      },
    }),
  };
}
