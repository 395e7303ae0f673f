// Proposing, editing and undoing a job's mandate.
import type { Disk } from '../../../engine/effects/disk.ts';
import { Refusal } from '../../../engine/errors.ts';
import { asCompared, withoutRule, withRules } from '../../../engine/mandate/edit.ts';
import { ruleProblem } from '../../../engine/mandate/format.ts';
import { ruleKey, unseenRule, type RuleName } from '../../../engine/mandate/mandate.ts';
import type { Handlers } from '../../gate/command.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import { namesPath, type MandateVersion } from '../../protocol/mandates.ts';
import { pinText } from '../../protocol/wording/mandate-pin.ts';
import { requireWorkdir } from '../../system/disk.ts';
import type { CommandHelpers } from './command-helpers.ts';
import type { JobTerms } from './job-terms.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { Learner } from './learning.ts';
import type { JobRecords } from './records.ts';
import { emptyMandate, modeAfterUndo, staleRefusal } from './versions.ts';
import { addedRisks, mandateDiff } from './views.ts';
import { isWatched } from './watching.ts';

const WORKDIR_IS_FIXED = "The approved mandate's paths start from the job's workdir, so that cannot change.";

const isNamed = (name: RuleName | undefined) => (other: RuleName) =>
  name !== undefined && ruleKey(other) === ruleKey(name);

export function versionCommands(
  { jobs, versions }: JobRecords,
  { finder, views, announce, announceAndShow }: CommandHelpers,
  learner: Learner,
  terms: JobTerms,
  disk: Disk,
) {
  function requireApproved(reference: string, caller: Caller): WatchedJob {
    const job = finder.watched(reference, caller);
    if (job.approvals.length > 0) return job;
    throw new Refusal('no_mandate', `${titleOf(job)} has no approved mandate.`);
  }

  /** Dropping one rule and adding another at once rewrites that rule. */
  function withRuleEdit(job: WatchedJob, shown: MandateVersion, drop?: RuleName, typed?: RuleName) {
    const problem = typed && ruleProblem(typed);
    if (problem) throw new Refusal('invalid_input', problem);
    const dropped = (job.pending && shown.dropped) ?? [];
    const mandate = drop ? withoutRule(shown.mandate, drop) : shown.mandate;
    if (!typed) return { mandate, dropped: [...dropped, ...shown.mandate.rules.filter(isNamed(drop))] };
    // A rule that is put back has its evidence again.
    const known = [...dropped, ...shown.mandate.rules, ...(versions.approved(job)?.mandate.rules ?? [])];
    const { base } = versions.compile(job, shown.mandate);
    const add = known.some(isNamed(typed)) ? typed : asCompared(typed, base, disk);
    return {
      mandate: withRules(mandate, [known.find(isNamed(add)) ?? unseenRule(add)]),
      dropped: dropped.filter((rule) => !isNamed(add)(rule)),
    };
  }

  return {
    'mandate.propose': {
      /** A proposal changes nothing that is enforced. An agent asks only to name a path, or to replace the founder's work. */
      describe({ job, learnFrom: source = 'history', workdir }, caller) {
        if (!askingProfile(caller)) return undefined;
        const found = (namesPath(source) ? finder.existingOrAwaited : finder.existing)(job, caller);
        const pending = isWatched(found) ? versions.pending(found) : undefined;
        const lines = [
          namesPath(source) && `Read transcripts from ${source}`,
          workdir !== undefined && `Take ${workdir} as its workdir`,
          pending && pending.source !== 'proposed' && `Replace the ${pending.source} version that is pending`,
        ].filter((line) => typeof line === 'string');
        return lines.length > 0 ? { title: `Propose a mandate for ${found.name}`, lines } : undefined;
      },
      async run({ job: reference, learnFrom: source, workdir: given }, caller) {
        const folder = given && requireWorkdir(disk, given);
        const find = source && source !== 'history' ? finder.existingOrAwaited : finder.existing;
        const job = finder.requireWatched(find(reference, caller));
        const workdir = folder ?? job.workdir;
        const learned = source ? await learner.observeHistory(job, source, workdir, caller) : undefined;
        if (workdir !== job.workdir) {
          if (versions.approved(job)?.mandate.workdir === '')
            throw new Refusal('invalid_input', WORKDIR_IS_FIXED);
          jobs.update(job, { workdir });
        }
        await learner.propose(job);
        announce();
        return { ...views.detailOf(job), learned };
      },
    },
    'mandate.edit'({ job: reference, sha256, drop, add, ...budgets }, caller) {
      const job = finder.watched(reference, caller);
      const shown = versions.pending(job) ?? versions.approved(job);
      if (shown?.sha256 !== sha256) throw staleRefusal();
      const { mandate, dropped } = withRuleEdit(job, shown, drop, add);
      const { maxWritesPerRun = mandate.maxWritesPerRun, maxDeletesPerRun = mandate.maxDeletesPerRun } =
        budgets;
      const edited = { ...mandate, maxWritesPerRun, maxDeletesPerRun: maxDeletesPerRun ?? undefined };
      versions.setPending(job, edited, { source: 'edited', leftOut: shown.leftOut, dropped });
      return announceAndShow(job);
    },
    'mandate.discard'(input, caller) {
      const job = finder.watched(input.job, caller);
      versions.discardPending(job);
      return announceAndShow(job);
    },
    'mandate.undo': {
      describe(input, caller) {
        const job = requireApproved(input.job, caller);
        const [pin, approved] = [job.approvals.at(-2), versions.approved(job)];
        const previous = versions.read(job, pin);
        const isEnforced = (modeAfterUndo(job) ?? jobs.modeOf(job)) === 'enforce';
        const { lines, warnings } = terms.describe(
          job,
          approved?.mandate,
          previous?.mandate ?? emptyMandate(job),
          isEnforced,
        );
        return {
          title: `Undo the mandate of ${titleOf(job)} (${job.profile})`,
          lines: [
            pin ? `${pinText(pin)} is the mandate again.` : 'It will have no mandate, and only be watched.',
            ...(modeAfterUndo(job) === 'enforce' ? ['It is enforced, as it was before that approval.'] : []),
            ...lines,
          ],
          diff: mandateDiff(approved?.text, previous?.text),
          warnings: [...(previous ? addedRisks(approved?.mandate, previous.mandate) : []), ...warnings],
        };
      },
      run(input, caller) {
        const job = requireApproved(input.job, caller);
        versions.undo(job);
        return announceAndShow(job);
      },
    },
    'mandate.export': ({ job }, caller) => versions.requireApproved(finder.watched(job, caller)),
  } satisfies Handlers;
}
