// When the founder erases a receipt's input, what mandates keep of that call has to go too.
import type { Receipt } from '../../protocol/receipt.ts';
import type { Parts } from './parts.ts';
import { chatRunId } from './runs.ts';

/** A receipt's time is cut to the second, and drift is noted just before it. */
const SAME_MOMENT_MS = 2000;

/** Nothing links a shape to its receipt, so the whole run's drift and observations go. Its budget stays spent. */
export function eraseCall({ jobs, runs, inbox, core }: Parts, receipt: Receipt): void {
  const { job: named, session_id: session, ts } = receipt;
  // A routed subagent has another profile than its job, and any job may be the one that a chat is scoped to.
  for (const job of jobs.list().filter(({ id }) => !named || id === named.id)) {
    const drifts = inbox.of(job);
    if (named) {
      const run = named.run === undefined ? undefined : runs.get(job, named.run);
      // Without the run's id, any of the job's runs may hold the call.
      for (const each of named.run === undefined ? runs.observed(job) : run ? [run] : []) runs.unlearn(each);
      inbox.remove(
        job,
        drifts.filter((drift) => named.run === undefined || drift.run === named.run),
      );
    } else if (session) {
      const isOfCall = ({ run, at, bySubagent }: (typeof drifts)[number]): boolean =>
        run === chatRunId(session) || (bySubagent === true && Math.abs(at - Date.parse(ts)) < SAME_MOMENT_MS);
      inbox.remove(job, drifts.filter(isOfCall));
    }
  }
  core.events.changed('mandate');
}
