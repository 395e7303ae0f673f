// The mandate's two places on the path of a call: a look-up before the decision, and the records kept after it.
// A call that has no `job` and is bound to one comes from a scoped chat, which is always enforced.
import type { Call } from '../../../engine/call.ts';
import { MINUTE } from '../../../engine/durations.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { realPath } from '../../../engine/effects/paths.ts';
import { messageOf } from '../../../engine/errors.ts';
import { ALTERED_REASON, describeViolations } from '../../../engine/mandate/judge.ts';
import type { MandateFinding, MandateState } from '../../../engine/mandate/judge.ts';
import { chargeFor, newRun } from '../../../engine/mandate/run.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { visible } from '../../../engine/text/visible.ts';
import { offerIn } from '../../gate/calls/host-offers.ts';
import type { Events } from '../../gate/events.ts';
import type { Mandates } from '../../gate/ports.ts';
import { pinText } from '../../protocol/wording/mandate-pin.ts';
import type { Clock } from '../../system/clock.ts';
import { Throttle } from '../../system/throttle.ts';
import type { BindCall, Binding } from './binding.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { OwnOutputs } from './own-outputs.ts';
import type { ProgramWatch } from './program-watch.ts';
import type { JobRecords } from './records.ts';
import type { JobRun } from './runs.ts';
import { sandboxDrift } from './sandbox-drift.ts';
import { isWatched, type JobWatcher } from './watching.ts';

const CAUSES_KEPT = 100;
/** An agent can start as many runs as it likes, but cannot notify the founder that often. */
const NOTICES = { most: 10, span: 10 * MINUTE };

const reportFailure = (error: unknown): undefined =>
  void console.error(`A job's call was not recorded for its mandate: ${messageOf(error)}`);

/** For a step that must not stop the call when it fails. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    reportFailure(error);
  }
}

export function createEnforcer(
  bind: BindCall,
  watcher: JobWatcher,
  { jobs, versions, runs, inbox }: JobRecords,
  programs: ProgramWatch,
  { events, clock, disk, ownOutputs }: { events: Events; clock: Clock; disk: Disk; ownOutputs: OwnOutputs },
): Mandates {
  const notices = new Throttle(clock, NOTICES);

  /** Does `work` if a mandate applies to the call. An error denies the call, unless its job is only observed. */
  function ifBound<T>(call: Call, work: (binding: Binding) => T): T | undefined {
    let bound: Binding | undefined;
    try {
      bound = bind(call);
      return bound && work(bound);
    } catch (error) {
      if (!call.job) throw error;
      const job = bound?.job ?? { name: '', ...call.job, profile: call.profile };
      if (jobs.modeOf(isWatched(job) ? job : jobs.match(job)) === 'enforce') throw error;
      return reportFailure(error);
    }
  }

  /** A job whose host names no workdir takes the folder in which a run of it starts. */
  const workdirFor = ({ job, cwd }: Call, { workdir }: WatchedJob): string | undefined =>
    workdir ?? (job && cwd && realPath(cwd, disk));
  const startOf = (job: WatchedJob): string => versions.inForce(job)?.base.workdir ?? disk.home;

  function stateOf(call: Call, { job: found, runId }: Binding, isCharged: boolean): MandateState {
    const known = watcher.preview(found);
    if (!known) return { kind: 'unwatched', isEnforced: jobs.modeOf() === 'enforce' };
    const begun = runs.get(known, runId);
    const job = begun || known.workdir ? known : { ...known, workdir: workdirFor(call, known) };
    const run = begun?.state ?? newRun(startOf(job));
    const isEnforced = !call.job || jobs.modeOf(job) === 'enforce';
    const mandate = isEnforced || job.approvals.length > 0 ? versions.inForce(job) : undefined;
    if (isEnforced && !mandate) return { kind: 'altered', run };
    const mayAsk = !call.job && !call.unattended && jobs.settings.values.interactive_violation === 'approve';
    const ifEnforced = mayAsk ? 'carded' : 'blocked';
    const onDrift = isEnforced ? ifEnforced : 'observed';
    const pin = job.approvals.at(-1);
    const title = pin && `${job.name} ${pinText(pin)}`;
    const isOwnOutput = (path: string): boolean => ownOutputs.includes(path, call, begun);
    return { kind: 'watched', mandate, title, onDrift, run, isCharged, disk, isOwnOutput };
  }

  function enterRun(call: Call, job: WatchedJob, id: string): JobRun {
    const now = clock.now();
    const begun = runs.get(job, id);
    if (begun) return Object.assign(begun, { lastCallAt: now });
    if (call.job) {
      const workdir = workdirFor(call, job);
      jobs.update(job, { runs: job.runs + 1, lastRunAt: now, workdir, toldSilent: undefined });
      events.changed('mandate');
    }
    return runs.begin(job, { id, kind: call.job ? 'live' : 'chat', startedAt: now }, startOf(job));
  }

  function noteOffer(call: Call, job: WatchedJob): void {
    const canConfine = call.job && offerIn(call);
    if (canConfine === undefined || canConfine === job.canConfine) return;
    jobs.update(job, { canConfine });
    events.changed('mandate', 'status');
  }

  /** Tells the founder of a run's first blocked call. */
  function notify(job: WatchedJob, run: JobRun, { drift, isAltered }: MandateFinding): void {
    if (run.notified || !(isAltered || drift?.action === 'blocked')) return;
    run.notified = true;
    runs.save(run);
    if (!notices.take(job.profile)) return;
    const name = titleOf(job);
    const title = drift ? `Blocked: ${name} left its mandate` : `The mandate of ${name} was altered`;
    const body = drift ? visible(describeViolations(drift.violations, 1)) : ALTERED_REASON;
    const screen = drift ? 'drift' : 'mandates';
    events.emit({ type: 'notice', title, body, route: { screen, id: job.key } });
  }

  function recordDrift(call: Call, job: WatchedJob, run: JobRun, { drift, footprint }: MandateFinding): void {
    if (!drift || !footprint) return;
    const { action, violations } = drift;
    const hasChanged = inbox.add({
      job: job.key,
      run: redactText(run.id),
      at: clock.now(),
      action,
      shape: footprint,
      violations: violations.slice(0, CAUSES_KEPT),
      bySubagent: call.origin === 'subagent' || undefined,
      // The founder sees a carded call on its card.
      read: action === 'carded' || undefined,
    });
    if (hasChanged) events.changed('mandate');
  }

  /** Records the job, the run and the drift, and reserves the finding's charge. */
  const commit = (call: Call, finding: MandateFinding) =>
    ifBound(call, ({ job: found, runId }) => {
      const job = watcher.watch(found);
      const run = job && (finding.isCharged ? runs.get(job, runId) : enterRun(call, job, runId));
      if (!job || !run) return undefined;
      if (finding.failure) reportFailure(finding.failure);
      noteOffer(call, job);
      recordDrift(call, job, run, finding);
      notify(job, run, finding);
      if (finding.charge) runs.spend(run, finding.charge);
      return { job, run };
    });

  /** The run that a permitted call began or joined. */
  const runOf = (call: Call) =>
    ifBound(call, ({ job: found, runId }) => {
      const job = watcher.preview(found);
      const run = job && runs.get(job, runId);
      return run && { job, run };
    });

  return {
    stateOf: (call, isCharged = false) => ifBound(call, (bound) => stateOf(call, bound, isCharged)),

    permit(call, finding) {
      const { footprint, charge } = finding;
      const open = commit(call, finding);
      if (open) runs.reservations.add(open);
      if (open) ownOutputs.note(call, open.run);
      /** A reservation ends once, in one of two ways. */
      const ending = (end: (job: WatchedJob, run: JobRun) => void) => (): void => {
        if (open && runs.reservations.delete(open)) attempt(() => end(open.job, open.run));
      };
      return {
        onRun: ending(
          (job, run) => footprint && run.kind !== 'chat' && programs.observe(call, job, run, footprint),
        ),
        release: ending((job, run) => charge && runs.refund(job, run, charge)),
      };
    },

    noteRefusals(confined, refusals) {
      // A role's sandbox is no part of a mandate, even in a job.
      const { call, mandate } = confined;
      const open = mandate && runOf(call);
      if (!open) return;
      for (const { footprint, violations } of sandboxDrift(confined, mandate, refusals)) {
        const finding = { footprint, drift: { action: 'blocked', violations } } as const;
        recordDrift(call, open.job, open.run, finding);
        notify(open.job, open.run, finding);
      }
    },

    listenerFor(call, { footprint }) {
      const open = footprint && runOf(call);
      return open && programs.listenerFor(call, open.job, open.run, footprint);
    },

    noteResult: programs.onResult,

    noteChanges(call, files) {
      const run = runOf(call)?.run;
      if (run) runs.spend(run, chargeFor({ files, endsIn: run.state.folders }, run.state));
    },

    refuse(call, finding) {
      if (finding) commit(call, { ...finding, charge: undefined });
      // A run whose calls were all stopped by halt or self-protection has still called the gate.
      attempt(() => {
        const job = call.job && !finding?.objection && jobs.get(call.profile, call.job.id);
        if (job) jobs.update(job, { lastRefusedAt: clock.now() });
      });
    },
  };
}
