import { runName, type RunName } from '../../protocol/wording/run-name.ts';
import type { Core } from '../../gate/core.ts';
import { runsInHermes } from '../../hosts/hermes/runs.ts';

/**
 * Names each work order from its first receipt, and from Hermes's records: those hold a kanban task's title, and
 * the job of a run that used no tool. With a `profile`, only that profile's receipts and jobs are looked at.
 */
export async function nameRuns(
  { receipts, env }: Pick<Core, 'receipts' | 'env'>,
  workOrders: string[],
  profile?: string,
): Promise<Map<string, RunName>> {
  const inHermes = runsInHermes(env, workOrders, profile);
  const names = new Map<string, RunName>();
  for (const workOrder of workOrders) {
    const page = await receipts.page({ work_order: workOrder, profile }, { after: 0, limit: 1 });
    const [first] = page.receipts;
    const recorded = inHermes.get(workOrder);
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
