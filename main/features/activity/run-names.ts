import type { Receipts } from '../../gate/receipts/receipts.ts';
import { runName, type RunFacts, type RunName } from '../../protocol/wording/run-name.ts';

/** A host that keeps records of its own, such as a task's title, or the job of a run that used no tool. */
export interface RunRecorder {
  /** By work order. With a `profile`, only that profile's jobs are looked at. */
  describeRuns(workOrders: string[], profile?: string): Map<string, RunFacts>;
}

/** Names each work order from its first receipt and from the hosts' records. With a `profile`, only its own count. */
export async function nameRuns(
  receipts: Receipts,
  hosts: RunRecorder[],
  workOrders: string[],
  profile?: string,
): Promise<Map<string, RunName>> {
  const records = new Map(hosts.flatMap((host) => [...host.describeRuns(workOrders, profile)]));
  const names = new Map<string, RunName>();
  for (const workOrder of workOrders) {
    const page = await receipts.page({ work_order: workOrder, profile }, { after: 0, limit: 1 });
    const [first] = page.receipts;
    const recorded = records.get(workOrder);
    const facts = {
      workOrder,
      title: recorded?.title,
      origin: first?.origin,
      sessionId: first?.session_id,
      job: first?.job?.name ? first.job : (recorded?.job ?? first?.job),
      startedAt: first ? Date.parse(first.ts) : recorded?.startedAt,
    };
    names.set(workOrder, runName(facts));
  }
  return names;
}
