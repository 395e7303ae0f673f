// When the founder erases a receipt's input, what mandates keep of that call has to go too.
import { SECOND } from '../../../engine/durations.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Drift } from './inbox.ts';
import type { JobRecords } from './records.ts';
import { chatRunId } from './runs.ts';

/** A receipt's time is cut to the second, and drift is noted just before it. */
const SAME_MOMENT_MS = 2 * SECOND;

/** Nothing links a footprint to its receipt, so the whole run's drift and observations go. Its budget stays spent. */
export function eraseCall({ jobs, runs, inbox }: JobRecords, receipt: Receipt): void {
  const { job: named, session_id: session, ts } = receipt;
  /** Without the run's id, any of the job's runs may hold the call. */
  const mayBeRun = (id: string): boolean => named !== undefined && (named.run ?? id) === id;
  const mayBeCall = ({ run, at, bySubagent }: Drift): boolean =>
    named || !session
      ? mayBeRun(run)
      : run === chatRunId(session) || (bySubagent === true && Math.abs(at - Date.parse(ts)) < SAME_MOMENT_MS);
  // A subagent may have another profile than its job, and any job may be the one that a chat is scoped to.
  for (const job of jobs.list().filter(({ id }) => !named || id === named.id)) {
    for (const run of runs.observed(job)) if (mayBeRun(run.id)) runs.unlearn(run);
    inbox.remove(job, mayBeCall);
  }
}
