// Which scheduled jobs ran, failed or never began: the host's own records, beside the calls that reached the gate.
import { MINUTE } from '../../../engine/durations.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip, plural } from '../../../engine/text/visible.ts';
import { isPermitted, type Receipt } from '../../protocol/receipt.ts';
import type { TodayLine } from '../../protocol/today.ts';
import { cronJobIdIn } from '../../protocol/wording/run-name.ts';
import { counted, entryIn, ReceiptGroup, sentences, wasStarted, type Tally } from './tally.ts';

/** A host may start a job this late without anything being wrong. */
const LATENESS = 10 * MINUTE;
const LONGEST_TEXT = 200;

export interface JobRecord {
  profile: string;
  id: string;
  /** Absent for a job that is no longer on the host's list. */
  name?: string;
  /** When it is to run next. Absent while it is paused. */
  dueAt?: number;
  runs: { startedAt: number; endedAt?: number; failure?: string }[];
}

interface JobTally extends Omit<JobRecord, 'runs'> {
  runs?: JobRecord['runs'];
  runsAtGate: Set<string | undefined>;
  calls: ReceiptGroup;
  shipped: number;
  stopped: number;
}

const overdueAt = ({ dueAt }: Pick<JobRecord, 'dueAt'>, now: number): number | undefined =>
  dueAt !== undefined && dueAt + LATENESS < now ? dueAt + LATENESS : undefined;

/** The times at which it became known that a run of this job failed, or did not begin. */
export const mishapsOf = (job: JobRecord, now: number): number[] => [
  ...job.runs.flatMap(({ failure, startedAt, endedAt = startedAt }) => (failure ? endedAt : [])),
  ...[overdueAt(job, now) ?? []].flat(),
];

/** A call that was blocked while the gate was down is reported with its session alone. */
function jobOfSession({ code, session_id: run = '' }: Receipt): Receipt['job'] {
  const id = code === 'unreachable' ? cronJobIdIn(run) : undefined;
  return id ? { id, run } : undefined;
}

/** A host's own text has not been masked yet. */
const shown = (text: string): string => clip(redactText(text).replace(/\s+/g, ' '), LONGEST_TEXT);
const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);

function stateOf({ runs = [], runsAtGate, ...job }: JobTally, now: number) {
  const failures = runs.flatMap(({ failure }) => failure ?? []);
  const unfinished = runs.filter(({ endedAt }) => endedAt === undefined).length;
  const ran = Math.max(runs.length, runsAtGate.size) - failures.length - unfinished;
  return { failures, unfinished, ran, isOverdue: overdueAt(job, now) !== undefined };
}

function lineOf(job: JobTally, since: number, now: number): TodayLine {
  const { profile, id, name, dueAt, runs = [], calls, shipped, stopped } = job;
  const { failures, unfinished, ran, isOverdue } = stateOf(job, now);
  const callCounts = counted({ [calls.count === 1 ? 'call' : 'calls']: calls.count, shipped, stopped }, '');
  const { at, receipts } = calls.leadTo({ profile, job: id, since });
  return {
    text: `${name ? shown(name) : `Job ${id}`}${profile === 'default' ? '' : ` (${profile})`}`,
    detail: sentences(
      isOverdue && 'Did not run when it was due. Its scheduler may have stopped',
      failures.length > 0 && `Failed ${times(failures.length)}: ${shown(failures.at(-1) ?? '')}`,
      ran > 0 && `Ran ${times(ran)}`,
      unfinished > 0 && `${plural(unfinished, 'run has', 'runs have')} not ended`,
      callCounts || (ran > 0 && 'No call of it reached the gate'),
    ),
    at: isOverdue ? dueAt : (runs.at(-1)?.startedAt ?? at),
    tone: isOverdue || failures.length > 0 ? 'danger' : stopped > 0 ? 'warning' : undefined,
    receipts,
  };
}

export function jobsTally(records: JobRecord[], since: number, now: number): Tally {
  const jobs = new Map<string, JobTally>();
  const tallyOf = (job: Pick<JobRecord, 'profile' | 'id'>): JobTally =>
    entryIn(jobs, [job.profile, job.id], () => ({
      ...job,
      runsAtGate: new Set(),
      calls: new ReceiptGroup(),
      shipped: 0,
      stopped: 0,
    }));
  records.forEach(tallyOf);

  return {
    note(receipt, at) {
      const { job = jobOfSession(receipt), profile = '' } = receipt;
      // A queued call may be older than the span, and its run then is too.
      if (!job || Date.parse(receipt.ts) < since) return;
      const tally = tallyOf({ profile, id: job.id });
      tally.name ??= job.name;
      tally.runsAtGate.add(job.run);
      tally.calls.add(receipt, at);
      if (!isPermitted(receipt)) tally.stopped++;
      else if (receipt.verb === 'ship' && wasStarted(receipt) && receipt.outcome !== 'error') tally.shipped++;
    },
    result() {
      const states = [...jobs.values()].map((job) => stateOf(job, now));
      const count = (test: (state: (typeof states)[number]) => boolean): number => states.filter(test).length;
      const counts = {
        ran: count(({ ran }) => ran > 0),
        failed: count(({ failures }) => failures.length > 0),
        'did not run': count(({ isOverdue }) => isOverdue),
        running: count(({ unfinished }) => unfinished > 0),
      };
      const lines = [...jobs.values()].map((job) => lineOf(job, since, now)).filter(({ detail }) => detail);
      return { summary: counted(counts, 'none ran'), lines };
    },
  };
}
