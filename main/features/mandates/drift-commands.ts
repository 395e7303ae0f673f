// Reviewing drift, and widening a mandate to take it in.
import type { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { renderMandate } from '../../../engine/mandate/format.ts';
import { isProgramFamily, type Mandate } from '../../../engine/mandate/mandate.ts';
import { newlyAllowed, widen } from '../../../engine/mandate/widen.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { widening, WideningPreview } from '../../protocol/mandates.ts';
import type { CommandHelpers } from './command-helpers.ts';
import { resolves, type Drift } from './inbox.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';
import { alteredRefusal, emptyMandate, staleRefusal } from './versions.ts';
import { addedRisks, callText, compareRules, mandateDiff } from './views.ts';

const CALLS_ON_A_CARD = 10;

function widened(mandate: Mandate, drifts: Drift[], pattern: boolean | undefined): Mandate {
  const violations = drifts.flatMap((drift) => drift.violations);
  const wider = widen(mandate, violations, pattern ? 'byPattern' : 'exactly');
  const [unresolved] = wider.unresolved;
  if (unresolved) throw new Refusal('cannot_widen', `No rule can allow this. ${unresolved.message}`);
  return wider.mandate;
}

export function driftCommands(
  { versions, runs, inbox }: JobRecords,
  { finder, views, announce, announceAndShow }: CommandHelpers,
  events: Events,
) {
  const unread = (caller: Caller): Drift[] =>
    finder.seenBy(caller).flatMap((job) => inbox.of(job).filter(({ read }) => !read));

  function chosenDrift(input: { job: string; ids: number[] }, caller: Caller): [WatchedJob, Drift[]] {
    const job = finder.watched(input.job, caller);
    const drifts = input.ids.map((id) => {
      const drift = inbox.of(job).find((candidate) => candidate.id === id);
      if (!drift) throw new Refusal('not_found', `${titleOf(job)} has no drift #${id}.`);
      return drift;
    });
    return [job, drifts];
  }

  function planWidening(input: z.output<typeof widening>, caller: Caller) {
    const [job, drifts] = chosenDrift(input, caller);
    const start = (input.approve ? undefined : versions.pending(job)) ?? versions.approved(job);
    if (!start && job.approvals.length > 0) throw alteredRefusal(job);
    const before = start?.mandate ?? emptyMandate(job);
    const after = widened(before, drifts, input.pattern);
    const [narrow, wide] = [versions.compile(job, before), versions.compile(job, after)];
    const text = renderMandate(after);
    if (text === renderMandate(before) && drifts.every((drift) => resolves(narrow, drift)))
      throw new Refusal('already_allowed', `Version ${start?.version} allows that already.`);
    if (input.sha256 !== undefined && input.sha256 !== sha256(text)) throw staleRefusal();

    const chosen = new Set(drifts.map(({ shape }) => canonicalJson(shape)));
    const past = [...inbox.of(job).map(({ shape }) => ({ footprint: shape })), ...runs.observations(job)];
    const others = newlyAllowed(narrow, wide, past).filter(
      ({ footprint }) => !chosen.has(canonicalJson(footprint)),
    );
    // The call of such drift was allowed all along, and only the sandbox refused a part of it.
    const unrefused = inbox
      .of(job)
      .filter(
        (drift) => !drifts.includes(drift) && drift.violations.every(({ family }) => isProgramFamily(family)),
      )
      .filter((drift) => !resolves(narrow, drift) && resolves(wide, drift))
      .flatMap(({ shape, violations }) =>
        violations.map(({ subject }) => `${subject}, for ${callText(job, shape)}`),
      );
    const stillBlocked = drifts.filter((drift) => !resolves(wide, drift)).map(({ id }) => id);
    const budgets = [
      { budget: 'writes', from: before.maxWritesPerRun ?? 0, to: after.maxWritesPerRun ?? 0 },
      { budget: 'deletes', from: before.maxDeletesPerRun ?? 0, to: after.maxDeletesPerRun ?? 0 },
    ] as const;
    const preview: WideningPreview = {
      sha256: sha256(text),
      added: compareRules(before.rules, after.rules).filter(({ state }) => state === 'added'),
      raised: budgets.filter(({ from, to }) => to > from),
      diff: mandateDiff(start?.text, text),
      warnings: [...addedRisks(before, after), ...stillBlocked.map((id) => `#${id} would still be blocked.`)],
      stillBlocked,
      alsoAllows: [
        ...new Set([...others.map(({ footprint }) => callText(job, footprint)), ...unrefused]),
      ].sort(),
    };
    return { job, drifts, after, preview };
  }

  return {
    /** Newest first. */
    'mandate.drift': ({ job }, caller) =>
      (job === undefined ? finder.seenBy(caller) : [finder.watched(job, caller)])
        .flatMap(views.driftOf)
        .sort((first, second) => second.id - first.id),
    'mandate.unread': (_, caller) => unread(caller).length,
    'mandate.markRead'({ ids }, caller) {
      const seen = new Set(ids);
      const drifts = unread(caller).filter(({ id }) => seen.has(id));
      inbox.update(drifts, { read: true });
      events.changed('mandate');
      return null;
    },
    /** It loosens no rule, but an agent that could dismiss drift could hide what it had tried. */
    'mandate.dismiss': {
      describe(input, caller) {
        const [job, drifts] = chosenDrift(input, caller);
        const lines = drifts.map(({ id, shape }) => `#${id} ${callText(job, shape)}`);
        return { title: `Dismiss drift of ${titleOf(job)}`, lines };
      },
      run(input, caller) {
        inbox.update(chosenDrift(input, caller)[1], { dismissed: true, read: true });
        announce();
        return null;
      },
    },
    'mandate.previewWiden': (input, caller) => planWidening(input, caller).preview,
    'mandate.widen': {
      describe(input, caller) {
        const { job, drifts, preview } = planWidening(input, caller);
        const { alsoAllows, diff, warnings } = preview;
        const total = `In all, ${plural(alsoAllows.length, 'other past call')}.`;
        const lines = [
          ...drifts.slice(0, CALLS_ON_A_CARD).map(({ id, shape }) => `Allows #${id} ${callText(job, shape)}`),
          ...alsoAllows.slice(0, CALLS_ON_A_CARD).map((call) => `Also allows ${call}`),
          ...(alsoAllows.length > CALLS_ON_A_CARD ? [total] : []),
          input.approve
            ? 'It is approved at once.'
            : 'It becomes the pending version, which still needs approving.',
        ];
        return { title: `Widen the mandate of ${titleOf(job)} (${job.profile})`, lines, diff, warnings };
      },
      run(input, caller) {
        const { job, drifts, after } = planWidening(input, caller);
        const draft = versions.pending(job);
        const dropped = input.approve ? undefined : draft?.dropped;
        versions.setPending(job, after, { source: 'widened', dropped });
        if (input.approve) versions.approve(job);
        // What was pending stays pending, and approving it later must not take this widening back.
        if (input.approve && draft)
          versions.setPending(job, widened(draft.mandate, drifts, input.pattern), draft);
        inbox.update(drifts, { read: true });
        return announceAndShow(job);
      },
    },
  } satisfies Handlers;
}
