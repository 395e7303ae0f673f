// Past work orders: listing, naming and replaying them.
import { SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { FloorEvent, WorkOrderReplay } from '../../protocol/floor.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { runName, type RunFacts, type RunName } from '../../protocol/wording/run-name.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { eventOf } from './floor-events.ts';

const MOST_REPLAYED = 2000;
const SEARCHED_RECEIPTS = 2000;
const MOST_LISTED = 50;

/** The latest first. */
export async function recentWorkOrders(receipts: Receipts): Promise<string[]> {
  const recent = (await receipts.page({}, { limit: SEARCHED_RECEIPTS })).receipts;
  return [...new Set(recent.flatMap(({ work_order }) => work_order || []))].slice(0, MOST_LISTED);
}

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

/** One event for each decision in a receipt's life, at the time that it was made. */
function eventsOf(receipts: Receipts, id: string): FloorEvent[] {
  const receipt = {} as Receipt;
  return receipts.history(id).flatMap(({ at, fields }) => {
    Object.assign(receipt, fields);
    return (fields.decision && eventOf(receipt, at)) || [];
  });
}

/** A work order's calls, and the halts that fell among them. */
export async function pastEvents(receipts: Receipts, work_order: string): Promise<WorkOrderReplay> {
  const page = await receipts.page({ work_order }, { limit: MOST_REPLAYED });
  const eventsIn = async (found: Receipt[]): Promise<FloorEvent[]> =>
    (await mapInTurns(found.toReversed(), ({ id }) => eventsOf(receipts, id))).flat();
  const calls = await eventsIn(page.receipts);
  if (calls.length === 0) throw new Refusal('not_found', `No receipt has the work order "${work_order}".`);

  const times = calls.map(({ at }) => at);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  // Receipts are searched by the second.
  const span = { since: first - SECOND, until: last + SECOND };
  const halts = await Promise.all(['halt', 'resume'].map((decision) => receipts.page({ decision, ...span })));
  const stops = (await eventsIn(halts.flatMap((found) => found.receipts))).filter(
    ({ at }) => at >= first && at <= last,
  );
  return { events: [...stops, ...calls], truncated: page.next !== undefined };
}
