// Which job and run a call belongs to. Finding out stores nothing.
import type { Call, Job } from '../../../engine/call.ts';
import type { Clock } from '../../system/clock.ts';
import { scheduledJob, type JobHost } from './job-host.ts';
import type { JobRecords } from './records.ts';
import { chatRunId } from './runs.ts';
import type { FoundJob } from './watching.ts';

export type Binding = { job: FoundJob; runId: string };
/** Undefined for a call that no mandate applies to. */
export type BindCall = (call: Call) => Binding | undefined;

export function callBinder({ jobs, runs, scopes }: JobRecords, host: JobHost, clock: Clock): BindCall {
  function jobOf({ profile, origin, cwd }: Call, { id, name }: Job, runId: string): FoundJob | undefined {
    const own = jobs.get(profile, id);
    if (origin === 'subagent' && !(own && runs.get(own, runId))) {
      // A subagent may run as another profile than the job that it works for.
      const parent = jobs.list().find((job) => job.id === id && runs.get(job, runId));
      if (parent) return parent;
    }
    if (own && !own.awaited) return own;
    const { observe_all_cron, mode } = jobs.settings.values;
    if (!observe_all_cron && mode === 'observe' && !jobs.match({ profile, id, name })) return undefined;
    const scheduled = scheduledJob(host, { profile, id });
    return { profile, id, name: name ?? id, ...scheduled, workdir: scheduled?.workdir ?? cwd };
  }

  return (call) => {
    if (call.isOnOtherMachine) return undefined;
    // A scope never stands in for a job's own mandate, or a job could choose a wider one.
    if (!call.job) {
      const scope = scopes.covering(call);
      const job = scope && jobs.list(scope.profile).find(({ key }) => key === scope.job);
      return job && { job, runId: chatRunId(scope.session) };
    }
    const runId = call.job.run ?? call.rootSessionId ?? new Date(clock.now()).toISOString().slice(0, 10);
    const job = jobOf(call, call.job, runId);
    return job && { job, runId };
  };
}
