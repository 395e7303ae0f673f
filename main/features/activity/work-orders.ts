import { SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { FloorEvent, WorkOrderReplay } from '../../protocol/floor.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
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
