// Approving a version of a mandate, with the terms that the founder chooses for it.
import type { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { followingTerms } from '../../../engine/mandate/terms.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { approval, MandateVersion, Mode, TermsChoice } from '../../protocol/mandates.ts';
import { pinText } from '../../protocol/wording/mandate-pin.ts';
import type { CommandHelpers } from './command-helpers.ts';
import type { JobTerms } from './job-terms.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';
import { staleRefusal } from './versions.ts';
import { addedRisks, mandateDiff } from './views.ts';

const STOPS_ENFORCING = 'The job is enforced now. This stops that, so every call of it will go ahead.';
const PROMPT_EDITED = "The job's prompt has been edited since watching began.";

interface Plan {
  job: WatchedJob;
  approved?: MandateVersion;
  next: MandateVersion;
  mode: Mode;
}

export function approvalCommands(
  { jobs, versions }: JobRecords,
  { finder, views, announceAndShow }: CommandHelpers,
  terms: JobTerms,
) {
  function plan(job: WatchedJob, start: MandateVersion, choice: TermsChoice, mode: Mode): Plan {
    const [approved, next] = [versions.approved(job), terms.chosen(job, start, choice)];
    if (next.text === approved?.text)
      throw new Refusal(
        'already_allowed',
        `Version ${approved.version} of ${titleOf(job)} says that already.`,
      );
    return { job, approved, next, mode };
  }

  /** It starts from the approved version, so that nothing else that is pending comes into force. */
  function planAmendment(input: z.output<typeof approval>, caller: Caller, mode?: Mode): Plan {
    const job = finder.watched(input.job, caller);
    const approved = versions.requireApproved(job);
    if (input.sha256 !== undefined && input.sha256 !== approved.sha256) throw staleRefusal();
    return plan(job, { ...approved, source: 'edited' }, input, mode ?? jobs.modeOf(job));
  }

  function planApproval(input: z.output<typeof approval>, caller: Caller): Plan {
    const [job, mode] = [finder.watched(input.job, caller), input.observe ? 'observe' : 'enforce'] as const;
    const hasChoice = input.confine !== undefined || input.ships !== undefined;
    if (hasChoice && !job.pending && job.approvals.length > 0) return planAmendment(input, caller, mode);
    return plan(job, versions.requirePending(job, input.sha256), input, mode);
  }

  function describe({ job, approved, next, mode }: Plan) {
    const { lines, warnings } = terms.describe(job, approved?.mandate, next.mandate, mode === 'enforce');
    return { lines, warnings, diff: mandateDiff(approved?.text, next.text) };
  }

  function approve({ job, next, mode }: Plan): void {
    if (next.sha256 !== job.pending?.sha256) versions.setPending(job, next.mandate, next);
    versions.approve(job, mode);
  }

  return {
    'mandate.previewApproval': (input, caller) => describe(planApproval(input, caller)),
    'mandate.previewAmendment': (input, caller) => describe(planAmendment(input, caller)),
    'mandate.previewTerms'({ job: reference, ...choice }, caller) {
      const job = finder.watched(reference, caller);
      const shown = versions.pending(job) ?? versions.requireApproved(job);
      const next = terms.chosen(job, shown, choice);
      const approved = versions.approved(job);
      const diff = next.text === approved?.text ? undefined : mandateDiff(approved?.text, next.text);
      return { ...terms.viewOf(job, next.mandate), text: next.text, diff };
    },
    'mandate.approve': {
      describe(input, caller) {
        const planned = planApproval(input, caller);
        const [{ job, approved, next, mode }, { lines, warnings, diff }] = [planned, describe(planned)];
        return {
          title: `Approve the mandate of ${titleOf(job)} (${job.profile})`,
          lines: [
            `${pinText(next)}, ${plural(next.mandate.rules.length, 'rule')}`,
            mode === 'observe'
              ? 'It will only be observed: nothing is blocked.'
              : 'Every call outside it will be blocked.',
            ...lines,
          ],
          diff,
          warnings: [
            ...(mode === 'observe' && jobs.modeOf(job) === 'enforce' ? [STOPS_ENFORCING] : []),
            ...addedRisks(approved?.mandate, next.mandate),
            ...views.warningsAbout(job, next),
            ...warnings,
            ...(views.promptEditOf(job) ? [PROMPT_EDITED] : []),
          ],
        };
      },
      run(input, caller) {
        const planned = planApproval(input, caller);
        approve(planned);
        return announceAndShow(planned.job);
      },
    },
    'mandate.amend': {
      describe(input, caller) {
        const planned = planAmendment(input, caller);
        const [{ job, next }, { lines, ...rest }] = [planned, describe(planned)];
        const deed = input.ships ? 'Change the named ships of' : input.confine ? 'Confine' : 'Stop confining';
        return {
          title: `${deed} ${titleOf(job)} (${job.profile})`,
          lines: [`${pinText(next)}, with the same rules`, ...lines],
          ...rest,
        };
      },
      run(input, caller) {
        const planned = planAmendment(input, caller);
        const { job, approved, next } = planned;
        const draft = versions.pending(job);
        approve(planned);
        if (draft && approved)
          versions.setPending(job, followingTerms(draft.mandate, approved.mandate, next.mandate), draft);
        return announceAndShow(job);
      },
    },
  } satisfies Handlers;
}
