// Which jobs are watched, and in what mode.
import { Refusal } from '../../../engine/errors.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import type { JobSummary, MandateSettings, Mode } from '../../protocol/mandates.ts';
import { pinText } from '../../protocol/wording/mandate-pin.ts';
import type { CommandHelpers } from './command-helpers.ts';
import { scheduledJob, type JobHost } from './job-host.ts';
import type { JobTerms } from './job-terms.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';
import { NO_LONGER_CONFINED } from './term-changes.ts';
import { isWatched, pinOfPrompt, type JobWatcher } from './watching.ts';

const UNCHECKED = 'Its calls will no longer be blocked by a mandate.';

export function jobCommands(
  { jobs, versions }: JobRecords,
  { finder, views, announce, announceAndShow }: CommandHelpers,
  watcher: JobWatcher,
  host: JobHost,
  terms: JobTerms,
  { store, receipts }: { store: Store; receipts: Receipts },
) {
  const { settings } = jobs;
  const isEnforced = (job?: WatchedJob): boolean => jobs.modeOf(job) === 'enforce';

  const lostBy = (job: WatchedJob): string[] =>
    terms.confinement(job)?.by === 'mandate' ? [UNCHECKED, NO_LONGER_CONFINED] : [UNCHECKED];

  function setMode(job: WatchedJob, mode: Mode): JobSummary {
    if (jobs.modeOf(job) !== mode) jobs.recordChange(mode, job, `${job.name} is set to ${mode}.`);
    store.durably(() => jobs.update(job, { mode }));
    return announceAndShow(job);
  }

  /**
   * A mode of its own keeps a job out of enforcement when the setting changes. So it takes the founder, who either
   * is the caller or has answered the card that an enforced job raises. For anyone else there is nothing to change.
   */
  const observe = (job: WatchedJob, caller: Caller): JobSummary =>
    isEnforced(job) || caller.kind === 'founder' ? setMode(job, 'observe') : views.summaryOf(job);

  return {
    'mandate.list'(_, caller) {
      watcher.discover(askingProfile(caller));
      return finder.seenBy(caller).map((job) => views.summaryOf(job));
    },
    'mandate.confinement': (_, caller) =>
      finder.seenBy(caller).flatMap((job) => {
        const confinement = terms.confinement(job);
        return confinement ? { name: job.name, profile: job.profile, confinement } : [];
      }),
    'mandate.overflow': (_, caller) => watcher.overflowsOf(askingProfile(caller)),
    'mandate.status': ({ job }, caller) => views.detailOf(finder.watched(job, caller)),
    'mandate.watch': {
      describe({ job }, caller) {
        const found = finder.existingOrAwaited(job, caller);
        if ((isWatched(found) && found.mode) || !isEnforced()) return undefined;
        return { title: `Only watch ${found.name} (${found.profile})`, lines: [UNCHECKED] };
      },
      run(input, caller) {
        const job = finder.requireWatched(finder.existingOrAwaited(input.job, caller));
        return job.mode ? views.summaryOf(job) : observe(job, caller);
      },
    },
    'mandate.enforce': {
      /** Enforcing only tightens, unless it brings named ships into force. */
      describe(input, caller) {
        const job = finder.watched(input.job, caller);
        const mandate = versions.approved(job)?.mandate;
        if (isEnforced(job) || !mandate?.ships) return undefined;
        const title = `Enforce ${titleOf(job)} (${job.profile}), with its named ships`;
        return { title, ...terms.describe(job, mandate, mandate, true) };
      },
      run(input, caller) {
        const job = finder.watched(input.job, caller);
        if (job.approvals.length > 0) return setMode(job, 'enforce');
        throw new Refusal(
          'no_mandate',
          `${titleOf(job)} has no approved mandate to enforce. Propose one, and approve it.`,
        );
      },
    },
    'mandate.observe': {
      describe(input, caller) {
        const job = finder.watched(input.job, caller);
        if (!isEnforced(job)) return undefined;
        return { title: `Stop enforcing ${titleOf(job)} (${job.profile})`, lines: lostBy(job) };
      },
      run: ({ job }, caller) => observe(finder.watched(job, caller), caller),
    },
    'mandate.forget': {
      describe(input, caller) {
        const job = finder.watched(input.job, caller);
        const pin = job.approvals.at(-1);
        return {
          title: `Forget ${titleOf(job)} (${job.profile})`,
          lines: [`Its runs, drift and mandate${pin ? ` ${pinText(pin)}` : ''} are deleted.`],
          warnings: isEnforced(job) ? lostBy(job) : [],
        };
      },
      run(input, caller) {
        const job = finder.watched(input.job, caller);
        jobs.recordChange('forget', job, `${job.name} was forgotten.`);
        watcher.forget(job);
        announce();
        return { name: job.name };
      },
    },
    'mandate.pinPrompt'(input, caller) {
      const job = finder.watched(input.job, caller);
      const prompt = pinOfPrompt(scheduledJob(host, job)?.prompt ?? '');
      if (!views.promptEditOf(job) || prompt.sha256 !== input.sha256)
        throw new Refusal('stale', 'The prompt has changed again. Look at it once more.');
      jobs.recordChange('pin_prompt', job, `The edited prompt of ${job.name} was accepted.`);
      jobs.update(job, { prompt });
      announce();
      return null;
    },
    'mandate.settings': () => settings.values,
    'mandate.configure': {
      describe(change, caller) {
        const changed = Object.entries(change).filter(
          ([key, value]) => value !== settings.values[key as keyof MandateSettings],
        );
        const loosens = changed.some(([, value]) => [false, 'observe', 'approve'].includes(value));
        // The settings hold for every profile, so one agent must not be able to stop the others' jobs either.
        if (changed.length === 0 || !(loosens || askingProfile(caller))) return undefined;
        const lines = changed.map(([key, value]) => `${key}: ${value}`);
        return { title: 'Change the settings of mandates', lines };
      },
      run(change) {
        receipts.record('mandate_settings', { input: change });
        store.durably(() => settings.set(change));
        announce();
        return settings.values;
      },
    },
  } satisfies Handlers;
}
