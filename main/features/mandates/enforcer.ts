// Holds each call of a job, or of a scoped chat, to its mandate. It is on the path of every call.
import type { Call, Job, Objection } from '../../../engine/call.ts';
import { realPath } from '../../../engine/effects/paths.ts';
import { messageOf } from '../../../engine/errors.ts';
import { check } from '../../../engine/mandate/check.ts';
import { shapeOf, type Shape } from '../../../engine/mandate/footprint.ts';
import type { Violation } from '../../../engine/mandate/violation.ts';
import { isConnectorBatch } from '../../../engine/policy/connectors.ts';
import type { MandateCharge, MandateKeeper } from '../../gate/ports.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import type { Route } from '../../protocol/events.ts';
import { cronJobOf } from './hermes-jobs.ts';
import type { Drift } from './inbox.ts';
import type { WatchedJob } from './jobs.ts';
import { modeOf, titleOf, type Parts } from './parts.ts';
import { chatRunId, type Run } from './runs.ts';
import { awaitedJob, watch } from './watching.ts';

type Verdict = ReturnType<MandateKeeper['judge']>;

/** The job that a call is held to, and the run that it is part of. */
export interface Binding {
  job: WatchedJob;
  runId: string;
  isChat: boolean;
}

export const STATUS_TOOL = 'mandate_status';
const OFF_MANDATE = "Outside this job's mandate.";

const NOTHING: Verdict = {};
const CAUSES_TOLD = 3;
const CAUSES_KEPT = 100;
/** An agent can start as many runs as it likes, but cannot notify the founder that often. */
const NOTICES = { most: 10, span: 600_000 };

const deny = (reason: string): Objection => ({ kind: 'deny', code: 'off_mandate', reason });

const causesOf = (violations: Violation[]): string =>
  violations
    .slice(0, CAUSES_TOLD)
    .map(({ message }) => clip(message, 400))
    .join(' ');

const reportFailure = (error: unknown): void =>
  console.error(`A job's call was not recorded for its mandate: ${messageOf(error)}`);

/** For a step that must not stop the call when it fails. */
const reportingFailure = (step: () => void) => (): void => {
  try {
    step();
  } catch (error) {
    reportFailure(error);
  }
};

export class Keeper implements MandateKeeper {
  readonly #parts: Parts;
  readonly #noticeTimes = new Map<string, number[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  judge(call: Call): Verdict {
    if (call.remote) return NOTHING;
    let binding: Binding | undefined;
    try {
      binding = this.bindingOf(call);
      if (binding) return this.#judge(call, binding);
    } catch (error) {
      if (!this.#isOnlyWatched(call, binding)) throw error;
      reportFailure(error);
      return NOTHING;
    }
    const isUnbound = call.job && this.#parts.settings.values.mode === 'enforce';
    return isUnbound ? { objection: deny(`${OFF_MANDATE} It has none, and every job needs one.`) } : NOTHING;
  }

  resume(call: Call): MandateCharge {
    const { runs, disk } = this.#parts;
    const onRun = reportingFailure(() => {
      const binding = call.remote ? undefined : this.bindingOf(call);
      const run = binding && runs.get(binding.job, binding.runId);
      if (binding && run?.kind === 'live')
        runs.observe(binding.job, run, shapeOf(call, { disk, folders: run.state.folders }));
    });
    return { onRun };
  }

  /** Starts watching a job that is new. */
  bindingOf(call: Call): Binding | undefined {
    const { jobs, scopes, core } = this.#parts;
    // A scope never stands in for a job's own mandate, or a job could choose a wider one.
    if (!call.job) {
      const scope = scopes.covering(call);
      const scoped = scope && jobs.list(scope.profile).find(({ key }) => key === scope.job);
      return scoped && { job: scoped, runId: chatRunId(scope.session), isChat: true };
    }
    const runId = call.job.run ?? call.rootSessionId ?? new Date(core.clock.now()).toISOString().slice(0, 10);
    const job = this.#jobOf(call, call.job, runId);
    return job && { job, runId, isChat: false };
  }

  #jobOf({ profile, origin, cwd }: Call, { id, name }: Job, runId: string): WatchedJob | undefined {
    const parts = this.#parts;
    const { jobs, runs, settings } = parts;
    const own = jobs.get(profile, id);
    if (origin === 'subagent' && !(own && runs.get(own, runId))) {
      // A routed subagent runs as another profile than the job that it works for.
      const parent = jobs.list().find((job) => job.id === id && runs.get(job, runId));
      if (parent) return parent;
    }
    if (own && !own.awaited) return own;
    const { observe_all_cron, mode } = settings.values;
    if (!own && !observe_all_cron && mode === 'observe' && !awaitedJob(parts, profile, name))
      return undefined;
    const cron = cronJobOf(parts, { profile, id });
    return watch(parts, { profile, id, name: name ?? id, ...cron, workdir: cron?.workdir ?? cwd });
  }

  /** Watching never blocks, even when it fails. If the mode cannot be told, this throws and the call is denied. */
  #isOnlyWatched({ profile, job }: Call, binding: Binding | undefined): boolean {
    const parts = this.#parts;
    if (binding) return !binding.isChat && modeOf(parts, binding.job) === 'observe';
    if (!job) return false;
    const known = parts.jobs.get(profile, job.id) ?? awaitedJob(parts, profile, job.name);
    return (known?.mode ?? parts.settings.values.mode) === 'observe';
  }

  #runOf({ cwd }: Call, { job, runId, isChat }: Binding): Run {
    const { runs, jobs, versions, core, disk } = this.#parts;
    const now = core.clock.now();
    const known = runs.get(job, runId);
    if (known) return Object.assign(known, { lastCallAt: now });
    if (!isChat) {
      const workdir = job.workdir ?? (cwd && realPath(cwd, disk));
      jobs.update(job, { runs: job.runs + 1, lastRunAt: now, workdir, toldSilent: undefined });
      core.events.changed('mandate');
    }
    const start = versions.inForce(job)?.ground.workdir ?? disk.home;
    return runs.begin(job, { id: runId, kind: isChat ? 'chat' : 'live', startedAt: now }, start);
  }

  #judge(call: Call, binding: Binding): Verdict {
    const parts = this.#parts;
    const { job, isChat } = binding;
    const run = this.#runOf(call, binding);
    if (call.tool === STATUS_TOOL || isConnectorBatch(call.tool, call.input)) return NOTHING;
    const isEnforced = isChat || modeOf(parts, job) === 'enforce';
    const compiled = isEnforced || job.approvals.length > 0 ? parts.versions.inForce(job) : undefined;
    if (isEnforced && !compiled) {
      const reason =
        'Its stored text no longer matches the SHA-256 that was approved, so every call is blocked.';
      this.#notify(job, run, `The mandate of ${titleOf(job)} was altered`, reason, {
        screen: 'mandates',
        id: job.key,
      });
      return { objection: deny(`${OFF_MANDATE} ${reason}`) };
    }

    const shape = shapeOf(call, { disk: parts.disk, folders: run.state.folders });
    const violations = compiled ? check(compiled, shape, run.state) : [];
    if (violations.length > 0) {
      const mayAsk = isChat && !call.unattended && parts.settings.values.interactive_violation === 'approve';
      const action = isEnforced ? (mayAsk ? 'carded' : 'blocked') : 'observed';
      this.#noteDrift(call, job, run, { action, shape, violations: violations.slice(0, CAUSES_KEPT) });
      const reason = `${OFF_MANDATE} ${causesOf(violations)}`;
      // Nothing is spent: a file that a refused card would have made must not count as the chat's own.
      if (mayAsk) return { objection: { kind: 'card', reason } };
      if (isEnforced) return { objection: deny(`${reason} Do the rest of the job, and report this.`) };
    }
    return this.#chargeOf(job, run, shape, isEnforced);
  }

  /** The budget is reserved with the decision. Only a call that goes on to run is learned from. */
  #chargeOf(job: WatchedJob, run: Run, shape: Shape, isEnforced: boolean): MandateCharge {
    const { runs } = this.#parts;
    let refund: (() => void) | undefined;
    const reserve = (): void => {
      refund = runs.spend(job, run, shape);
    };
    return {
      onPermitted: isEnforced ? reserve : reportingFailure(reserve),
      onRun: reportingFailure(() => {
        refund = undefined;
        if (run.kind !== 'chat') runs.observe(job, run, shape);
      }),
      onDropped: reportingFailure(() => {
        const giveBack = refund;
        refund = undefined;
        giveBack?.();
      }),
    };
  }

  #noteDrift(
    call: Call,
    job: WatchedJob,
    run: Run,
    found: Pick<Drift, 'action' | 'shape' | 'violations'>,
  ): void {
    const { inbox, core } = this.#parts;
    const bySubagent = call.origin === 'subagent' || undefined;
    // The founder sees a carded call on its card.
    const read = found.action === 'carded' || undefined;
    if (
      inbox.add({ ...found, job: job.key, run: redactText(run.id), at: core.clock.now(), bySubagent, read })
    )
      core.events.changed('mandate');
    if (found.action !== 'blocked') return;
    const title = `Blocked: ${titleOf(job)} left its mandate`;
    this.#notify(job, run, title, causesOf(found.violations.slice(0, 1)), { screen: 'drift', id: job.key });
  }

  /** Once a run at most. */
  #notify(job: WatchedJob, run: Run, title: string, body: string, route: Route): void {
    if (run.notified) return;
    const { core, runs } = this.#parts;
    run.notified = true;
    runs.save(run);
    const now = core.clock.now();
    const recent = (this.#noticeTimes.get(job.profile) ?? []).filter(
      (at) => Math.abs(now - at) < NOTICES.span,
    );
    if (recent.length >= NOTICES.most) return;
    this.#noticeTimes.set(job.profile, [...recent, now]);
    core.events.emit({ type: 'notice', title, body: visible(body), route });
  }
}
