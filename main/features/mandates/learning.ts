// From what a job was seen to do, by the gate or in its host's history, to a pending mandate.
import { setImmediate as letCallsThrough } from 'node:timers/promises';
import type { Disk } from '../../../engine/effects/disk.ts';
import { Refusal } from '../../../engine/errors.ts';
import { withRefusedTools, withRules } from '../../../engine/mandate/edit.ts';
import { hasSettled, type LearnOptions } from '../../../engine/mandate/learn.ts';
import { isProgramFamily } from '../../../engine/mandate/mandate.ts';
import { proposalFor } from '../../../engine/mandate/proposal.ts';
import type { RecordedCalls } from '../../../engine/mandate/recorded.ts';
import type { Machine } from '../../../engine/protection/machine.ts';
import { plural } from '../../../engine/text/visible.ts';
import { bundledTables } from '../../gate/policy/bundled-tables.ts';
import type { Caller } from '../../protocol/caller.ts';
import { namesPath, type ProposedJob } from '../../protocol/mandates.ts';
import type { JobFinder } from './job-finder.ts';
import type { JobHost, PastRun } from './job-host.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { ProgramWatch } from './program-watch.ts';
import type { JobRecords } from './records.ts';
import { RUNS_KEPT } from './runs.ts';

export type Learner = ReturnType<typeof createLearner>;

export function createLearner(
  { versions, runs, inbox }: JobRecords,
  finder: JobFinder,
  host: JobHost,
  programs: Pick<ProgramWatch, 'settle'>,
  machine: () => Machine,
  disk: Disk,
  recorded: RecordedCalls,
  /** The policy's spelling of a tool that a transcript names. */
  canonicalTool: (tool: string) => string,
) {
  function optionsFor({ name, workdir = disk.home, prompt }: WatchedJob): LearnOptions {
    return { job: name, workdir, prompt: prompt?.text, disk, tables: bundledTables() };
  }

  function readHistory(job: WatchedJob, source: string, caller: Caller): PastRun[] {
    if (namesPath(source)) return host.runsInTranscripts(source, RUNS_KEPT);
    const other = source.slice('cron:'.length);
    const { profile, id } =
      source === 'history'
        ? job
        : (finder.lookUp(`${job.profile}/${other}`, caller) ?? finder.existing(other, caller));
    return host.pastRuns(profile, id, RUNS_KEPT);
  }

  /** Adds past runs to the job's observations. Reading one again replaces it, but not one that the gate saw itself. */
  async function observeHistory(
    job: WatchedJob,
    source: string,
    workdir: string | undefined,
    caller: Caller,
  ): Promise<ProposedJob['learned']> {
    const history = readHistory(job, source, caller);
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
      for (const { tool, input } of calls)
        runs.observe(job, run, recorded.observe({ tool: canonicalTool(tool), input }, run.state));
      await letCallsThrough();
    }
    return { runs: fresh.length, calls: fresh.flatMap(({ calls }) => calls).length, skipped };
  }

  function whyNothingToLearn(job: WatchedJob): string {
    const name = titleOf(job);
    if (inbox.of(job).some(({ action }) => action === 'blocked'))
      return `The calls of ${name} were blocked, and only calls that ran are learned. Widen its mandate from its drift, or set it to observe and let it run.`;
    if (job.runs > 0 || job.lastRefusedAt !== undefined)
      return `${name} has made calls, but none that ran is on record, and only those are learned. Its receipts say what became of them.`;
    return `${name} has made no calls since watching began. Let it run, or learn from Hermes's history.`;
  }

  async function propose(job: WatchedJob): Promise<void> {
    await programs.settle(job);
    const observations = runs.observations(job);
    if (observations.length === 0) throw new Refusal('no_runs', whyNothingToLearn(job));
    const { mandate, leftOut } = proposalFor(observations, optionsFor(job), machine());
    // A refused tool stays refused, unless it is proposed as a rule, where the founder sees it.
    const approved = versions.approved(job)?.mandate;
    const refused = approved?.refusedTools ?? [];
    // Confined runs are not watched, so they cannot show again what their programs need.
    const kept = approved?.confine ? approved.rules.filter(({ family }) => isProgramFamily(family)) : [];
    versions.setFresh(job, withRules(withRefusedTools(mandate, refused), [...mandate.rules, ...kept]), {
      source: 'proposed',
      leftOut,
    });
  }

  /** If the runs that ended by `time` have stopped adding rules, how many they are. */
  function settledAfter(job: WatchedJob, time = Infinity): number | undefined {
    const ended = runs.observed(job).filter(({ lastCallAt }) => lastCallAt <= time);
    return hasSettled(runs.observations(job, ended), optionsFor(job)) ? ended.length : undefined;
  }

  return { observeHistory, propose, settledAfter };
}
