// Reviewing drift, and widening a mandate to take it in.
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { canonicalJson, sha256 } from '../../../engine/json.ts';
import { renderMandate } from '../../../engine/mandate/format.ts';
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { newlyAllowed, widen } from '../../../engine/mandate/widen.ts';
import { plural } from '../../../engine/text/visible.ts';
import { command } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import { answers, type Drift } from './inbox.ts';
import { jobReference, oneJob } from './job-commands.ts';
import type { WatchedJob } from './jobs.ts';
import { announceChange, modeOf, titleOf, type Parts } from './parts.ts';
import { approvePending, STALE } from './version-commands.ts';
import { emptyMandate } from './versions.ts';
import {
  addedRisks,
  callText,
  compareRules,
  driftOf,
  mandateDiff,
  summaryOf,
  type RuleView,
} from './views.ts';
import { findJob, jobsSeenBy } from './watching.ts';

const someDrift = oneJob.extend({ ids: z.array(z.int().min(1)).min(1).max(1000) });
const widening = someDrift.extend({
  pattern: z.boolean().optional(),
  /** Puts the wider mandate in force in the same step, without anything else that is pending. */
  approve: z.boolean().optional(),
  /** Of the preview that the founder read. */
  sha256: z.string().optional(),
});
type Widening = z.output<typeof widening>;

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

const CALLS_ON_A_CARD = 10;

function requireDrift({ inbox }: Parts, job: WatchedJob, ids: number[]): Drift[] {
  return ids.map((id) => {
    const drift = inbox.of(job).find((candidate) => candidate.id === id);
    if (!drift) throw new Refusal('not_found', `${titleOf(job)} has no drift #${id}.`);
    return drift;
  });
}

function widened(mandate: Mandate, drifts: Drift[], pattern: boolean | undefined): Mandate {
  const wider = widen(
    mandate,
    drifts.flatMap(({ violations }) => violations),
    pattern ? 'byPattern' : 'exactly',
  );
  const [unresolved] = wider.unresolved;
  if (unresolved) throw new Refusal('cannot_widen', `No rule can allow this. ${unresolved.message}`);
  return wider.mandate;
}

function plan(
  parts: Parts,
  input: Widening,
  caller: Caller,
): { job: WatchedJob; drifts: Drift[]; after: Mandate; preview: WideningPreview } {
  const { versions, runs, inbox } = parts;
  const job = findJob(parts, input.job, caller);
  const drifts = requireDrift(parts, job, input.ids);
  const base = (input.approve ? undefined : versions.pending(job)) ?? versions.approved(job);
  if (!base && job.approvals.length > 0)
    throw new Refusal(
      'altered',
      `The mandate of ${titleOf(job)} no longer matches the SHA-256 that was approved.`,
    );
  const before = base?.mandate ?? emptyMandate(job);
  const after = widened(before, drifts, input.pattern);
  const [narrow, wide] = [versions.compile(job, before), versions.compile(job, after)];
  const text = renderMandate(after);
  if (text === renderMandate(before) && drifts.every((drift) => answers(narrow, drift)))
    throw new Refusal('already_allowed', `Version ${base?.version} allows that already.`);

  const chosen = new Set(drifts.map(({ shape }) => canonicalJson(shape)));
  const past = [...inbox.of(job), ...runs.observations(runs.observed(job))];
  const others = newlyAllowed(narrow, wide, past).filter(({ shape }) => !chosen.has(canonicalJson(shape)));
  const stillBlocked = drifts.filter((drift) => !answers(wide, drift)).map(({ id }) => id);
  const budgets = [
    { budget: 'writes', from: before.maxWritesPerRun ?? 0, to: after.maxWritesPerRun ?? 0 },
    { budget: 'deletes', from: before.maxDeletesPerRun ?? 0, to: after.maxDeletesPerRun ?? 0 },
  ] as const;
  const preview = {
    sha256: sha256(text),
    added: compareRules(before, after).filter(({ state }) => state === 'added'),
    raised: budgets.filter(({ from, to }) => to > from),
    diff: mandateDiff(base?.text, text),
    warnings: [...addedRisks(before, after), ...stillBlocked.map((id) => `#${id} would still be blocked.`)],
    stillBlocked,
    alsoAllows: [...new Set(others.map(({ shape }) => callText(job, shape)))].sort(),
  };
  if (input.sha256 !== undefined && input.sha256 !== preview.sha256) throw new Refusal('stale', STALE);
  return { job, drifts, after, preview };
}

export function driftCommands(parts: Parts) {
  const { inbox, versions, core } = parts;
  const unread = (caller: Caller): Drift[] =>
    jobsSeenBy(parts, caller).flatMap((job) => inbox.of(job).filter(({ read }) => !read));

  return {
    /** Newest first. */
    'mandate.drift': command({
      access: 'read',
      input: z.strictObject({ job: jobReference.optional() }),
      run: ({ job }, caller) =>
        (job === undefined ? jobsSeenBy(parts, caller) : [findJob(parts, job, caller)])
          .flatMap((each) => driftOf(parts, each))
          .sort((first, second) => second.id - first.id),
    }),
    'mandate.unread': command({
      access: 'read',
      input: z.strictObject({}),
      run: (_, caller) => unread(caller).length,
    }),
    'mandate.markRead': command({
      access: 'founder',
      input: z.strictObject({ ids: z.array(z.int()) }),
      run({ ids }, caller) {
        const seen = new Set(ids);
        inbox.update(
          unread(caller).filter(({ id }) => seen.has(id)),
          { read: true },
        );
        core.events.changed('mandate');
        return null;
      },
    }),
    /** It loosens no rule, but an agent that could dismiss drift could hide what it had tried. */
    'mandate.dismiss': command({
      access: 'loosen',
      input: someDrift,
      describe({ job: reference, ids }, caller) {
        const job = findJob(parts, reference, caller);
        const lines = requireDrift(parts, job, ids).map(({ id, shape }) => `#${id} ${callText(job, shape)}`);
        return { title: `Dismiss drift of ${titleOf(job)}`, lines };
      },
      run({ job, ids }, caller) {
        inbox.update(requireDrift(parts, findJob(parts, job, caller), ids), { dismissed: true, read: true });
        announceChange(parts);
        return null;
      },
    }),
    'mandate.previewWiden': command({
      access: 'read',
      input: widening,
      run: (input, caller) => plan(parts, input, caller).preview,
    }),
    'mandate.widen': command({
      access: 'loosen',
      input: widening,
      describe(input, caller) {
        const { job, drifts, preview } = plan(parts, input, caller);
        const { alsoAllows, diff, warnings } = preview;
        const lines = [
          ...drifts.slice(0, CALLS_ON_A_CARD).map(({ id, shape }) => `Allows #${id} ${callText(job, shape)}`),
          ...alsoAllows.slice(0, CALLS_ON_A_CARD).map((call) => `Also allows ${call}`),
          ...(alsoAllows.length > CALLS_ON_A_CARD
            ? [`In all, ${plural(alsoAllows.length, 'other past call')}.`]
            : []),
          input.approve
            ? 'It is approved at once.'
            : 'It becomes the pending version, which still needs approving.',
        ];
        return { title: `Widen the mandate of ${titleOf(job)} (${job.profile})`, lines, diff, warnings };
      },
      run(input, caller) {
        const { job, drifts, after } = plan(parts, input, caller);
        const draft = input.approve ? versions.pending(job) : undefined;
        const dropped = input.approve ? undefined : versions.pending(job)?.dropped;
        versions.setPending(job, after, { source: 'widened', dropped });
        if (input.approve) approvePending(parts, job, modeOf(parts, job));
        // What was pending stays so, and approving it later must not take this widening back.
        if (draft)
          versions.setPending(job, widened(draft.mandate, drifts, input.pattern), {
            source: draft.source,
            leftOut: draft.leftOut,
            dropped: draft.dropped,
          });
        inbox.update(drifts, { read: true });
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
  };
}
