// Which jobs are watched, and in what mode.
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { command } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import { checkup } from './doctor.ts';
import { cronJobOf } from './hermes-jobs.ts';
import type { WatchedJob } from './jobs.ts';
import { announceChange, modeOf, recordAction, titleOf, type Parts } from './parts.ts';
import { mandateSettingsSchema, type Mode } from './settings.ts';
import { pinText } from './versions.ts';
import { detailOf, promptEditOf, summaryOf, type JobSummary } from './views.ts';
import {
  discover,
  findJob,
  forget,
  jobsSeenBy,
  overflowsSeenBy,
  ownProfile,
  pinOfPrompt,
  requireWatched,
  sightOrAwait,
  type Sighting,
} from './watching.ts';

export const jobReference = z.string().min(1).max(400);
export const oneJob = z.strictObject({ job: jobReference });

const UNCHECKED = 'Its calls will no longer be blocked by a mandate.';

export function jobCommands(parts: Parts) {
  const { jobs, settings, core } = parts;
  const isEnforced = (job: WatchedJob): boolean => modeOf(parts, job) === 'enforce';
  const ownMode = (found: Sighting | WatchedJob): Mode | undefined =>
    'key' in found ? found.mode : undefined;

  function setMode(job: WatchedJob, mode: Mode): JobSummary {
    if (modeOf(parts, job) !== mode) recordAction(parts, mode, job, `${job.name} is set to ${mode}.`);
    core.store.durably(() => jobs.update(job, { mode }));
    announceChange(parts);
    return summaryOf(parts, job);
  }

  /** A mode of its own keeps a job out of enforcement when the setting changes, so only the founder gives it one. */
  const observe = (job: WatchedJob, caller: Caller): JobSummary =>
    isEnforced(job) || caller.kind === 'founder' ? setMode(job, 'observe') : summaryOf(parts, job);

  return {
    'mandate.list': command({
      access: 'read',
      input: z.strictObject({}),
      run(_, caller) {
        discover(parts, ownProfile(caller));
        return jobsSeenBy(parts, caller).map((job) => summaryOf(parts, job));
      },
    }),
    /** What keeps jobs out of the list. */
    'mandate.overflow': command({
      access: 'read',
      input: z.strictObject({}),
      run: (_, caller) => overflowsSeenBy(parts, caller),
    }),
    'mandate.status': command({
      access: 'read',
      input: oneJob,
      run: ({ job }, caller) => detailOf(parts, findJob(parts, job, caller)),
    }),
    'mandate.doctor': command({
      access: 'read',
      input: z.strictObject({}),
      run: (_, caller) => checkup(parts, caller),
    }),
    'mandate.watch': command({
      access: 'loosen',
      input: oneJob,
      describe({ job }, caller) {
        const found = sightOrAwait(parts, job, caller);
        if (ownMode(found) || settings.values.mode === 'observe') return undefined;
        return { title: `Only watch ${found.name} (${found.profile})`, lines: [UNCHECKED] };
      },
      run({ job: reference }, caller) {
        const job = requireWatched(parts, sightOrAwait(parts, reference, caller));
        return job.mode ? summaryOf(parts, job) : observe(job, caller);
      },
    }),
    'mandate.enforce': command({
      access: 'tighten',
      input: oneJob,
      run({ job: reference }, caller) {
        const job = findJob(parts, reference, caller);
        if (job.approvals.length === 0)
          throw new Refusal(
            'no_mandate',
            `${titleOf(job)} has no approved mandate to enforce. Propose one, and approve it.`,
          );
        return setMode(job, 'enforce');
      },
    }),
    'mandate.observe': command({
      access: 'loosen',
      input: oneJob,
      describe({ job: reference }, caller) {
        const job = findJob(parts, reference, caller);
        return isEnforced(job)
          ? { title: `Stop enforcing ${titleOf(job)} (${job.profile})`, lines: [UNCHECKED] }
          : undefined;
      },
      run: ({ job }, caller) => observe(findJob(parts, job, caller), caller),
    }),
    'mandate.forget': command({
      access: 'loosen',
      input: oneJob,
      describe({ job: reference }, caller) {
        const job = findJob(parts, reference, caller);
        const pin = job.approvals.at(-1);
        const lines = [`Its runs, drift and mandate${pin ? ` ${pinText(pin)}` : ''} are deleted.`];
        return {
          title: `Forget ${titleOf(job)} (${job.profile})`,
          lines,
          warnings: isEnforced(job) ? [UNCHECKED] : [],
        };
      },
      run({ job: reference }, caller) {
        const job = findJob(parts, reference, caller);
        recordAction(parts, 'forget', job, `${job.name} was forgotten.`);
        forget(parts, job);
        announceChange(parts);
        return { name: job.name };
      },
    }),
    'mandate.pinPrompt': command({
      access: 'founder',
      input: oneJob.extend({ sha256: z.string() }),
      run({ job: reference, sha256 }, caller) {
        const job = findJob(parts, reference, caller);
        const prompt = pinOfPrompt(cronJobOf(parts, job)?.prompt ?? '');
        if (!promptEditOf(parts, job) || prompt.sha256 !== sha256)
          throw new Refusal('stale', 'The prompt has changed again. Look at it once more.');
        recordAction(parts, 'pin_prompt', job, `The edited prompt of ${job.name} was accepted.`);
        jobs.update(job, { prompt });
        announceChange(parts);
        return null;
      },
    }),
    'mandate.settings': command({ access: 'read', input: z.strictObject({}), run: () => settings.values }),
    'mandate.configure': command({
      access: 'loosen',
      input: mandateSettingsSchema.partial(),
      describe(change, caller) {
        const now = settings.values;
        const changed = Object.entries(change).filter(
          ([key, value]) => value !== now[key as keyof typeof now],
        );
        const loosens = changed.some(
          ([, value]) => value === 'observe' || value === 'approve' || value === false,
        );
        // The settings hold for every profile, so one agent must not be able to stop the others' jobs either.
        if (changed.length === 0 || !(loosens || caller.kind === 'badge')) return undefined;
        return {
          title: 'Change the settings of mandates',
          lines: changed.map(([key, value]) => `${key}: ${value}`),
        };
      },
      run(change) {
        core.receipts.record('mandate_settings', { input: change });
        core.store.durably(() => settings.set(change));
        announceChange(parts);
        return settings.values;
      },
    }),
  };
}
