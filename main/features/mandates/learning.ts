// From what a job was seen to do, now or in Hermes's history, to a pending mandate.
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { setImmediate as letCallsThrough } from 'node:timers/promises';
import { Refusal } from '../../../engine/errors.ts';
import { withRefusedTools, withRules } from '../../../engine/mandate/edit.ts';
import { hasSettled, learn, type LearnOptions } from '../../../engine/mandate/learn.ts';
import { spend } from '../../../engine/mandate/run.ts';
import { shapeOf } from '../../../engine/mandate/footprint.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Caller } from '../../protocol/caller.ts';
import { hermesProfile } from './hermes-jobs.ts';
import { cronHistory, transcriptHistory, type PastRun } from './history.ts';
import type { WatchedJob } from './jobs.ts';
import { titleOf, type Parts } from './parts.ts';
import { RUNS_KEPT, type Run } from './runs.ts';
import { findSighting, lookUp } from './watching.ts';

export interface Learned {
  runs: number;
  calls: number;
  /** Blocked or malformed calls. */
  skipped: number;
}

export const namesPath = (source: string): boolean => source !== 'history' && !source.startsWith('cron:');

function optionsFor({ disk }: Parts, { name, workdir = disk.home, prompt }: WatchedJob): LearnOptions {
  return { job: name, workdir, prompt: prompt?.text, disk };
}

export function isSettled(parts: Parts, job: WatchedJob, runs: Run[] = parts.runs.observed(job)): boolean {
  return hasSettled(parts.runs.observations(runs), optionsFor(parts, job));
}

function readHistory(parts: Parts, job: WatchedJob, source: string, caller: Caller): PastRun[] {
  if (namesPath(source)) {
    const path = source.replace(/^~(?=\/|$)/, () => parts.core.env.HOME ?? homedir());
    if (!isAbsolute(path)) throw new Refusal('invalid_input', `Give the whole path of ${source}.`);
    return transcriptHistory(path);
  }
  const other = source.slice('cron:'.length);
  const { profile: name, id } =
    source === 'history'
      ? job
      : (lookUp(parts, `${job.profile}/${other}`, caller) ?? findSighting(parts, other, caller));
  const profile = hermesProfile(parts, name);
  return profile ? cronHistory(profile, id) : [];
}

/** Adds past runs to the job's observations. Reading one again replaces it, and one that was watched is left as it is. */
export async function learnFrom(
  parts: Parts,
  job: WatchedJob,
  { source, workdir }: { source: string; workdir: string | undefined },
  caller: Caller,
): Promise<Learned> {
  const { runs, disk, core } = parts;
  const history = readHistory(parts, job, source, caller);
  const usable = history.filter(({ calls }) => calls.length > 0);
  const skipped = history.reduce((sum, run) => sum + run.skipped, 0);
  if (usable.length === 0) {
    const why = skipped > 0 ? ` It holds only ${plural(skipped, 'blocked or malformed call')}.` : '';
    throw new Refusal('no_history', `There are no tool calls to learn from in ${source}.${why}`);
  }
  if (!workdir)
    throw new Refusal(
      'invalid_input',
      `The workdir of ${titleOf(job)} is not known. Give it with --workdir.`,
    );
  const fresh = usable
    .filter(({ id }) => runs.get(job, id)?.kind !== 'live')
    .sort((first, second) => first.startedAt - second.startedAt)
    .slice(-RUNS_KEPT);
  for (const { id, startedAt, calls } of fresh) {
    const run = runs.begin(job, { id, kind: 'history', startedAt }, workdir);
    for (const { tool, input } of calls) {
      const call = { tool: core.policy.current.canonicalTool(tool), input };
      const shape = shapeOf(call, { disk, folders: run.state.folders });
      spend(run.state, shape);
      runs.observe(job, run, shape);
    }
    await letCallsThrough();
  }
  return {
    runs: fresh.length,
    calls: fresh.reduce((sum, { calls }) => sum + calls.length, 0),
    skipped,
  };
}

function whyNothingToLearn({ inbox }: Parts, job: WatchedJob): string {
  const name = titleOf(job);
  if (inbox.of(job).some(({ action }) => action === 'blocked'))
    return `The calls of ${name} were blocked, and only calls that ran are learned. Widen its mandate from its drift, or set it to observe and let it run.`;
  if (job.runs > 0 || job.lastRefusedAt !== undefined)
    return `${name} has made calls, but none that ran is on record, and only those are learned. Its receipts say what became of them.`;
  return `${name} has made no calls since watching began. Let it run, or learn from Hermes's history.`;
}

export function propose(parts: Parts, job: WatchedJob): void {
  const observations = parts.runs.observations(parts.runs.observed(job));
  if (observations.length === 0) throw new Refusal('no_runs', whyNothingToLearn(parts, job));
  const { mandate, leftOut } = learn(observations, optionsFor(parts, job));
  // A refused tool stays so, unless it is proposed as a rule, where the founder sees it.
  const refused = parts.versions.approved(job)?.mandate.refusedTools ?? [];
  parts.versions.setPending(job, withRules(withRefusedTools(mandate, refused), mandate.rules), {
    source: 'proposed',
    leftOut: leftOut.map(({ message }) => message),
  });
}
