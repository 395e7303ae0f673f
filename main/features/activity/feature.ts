// What agents are doing, for the Floor, and what their model requests cost. It decides nothing.
import { SECOND } from '../../../engine/durations.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { Handlers } from '../../gate/command.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import { runLabel } from '../../protocol/wording/run-name.ts';
import { floorFeed, type FeedParts } from './feed.ts';
import { costMeter, type MeterParts } from './meter.ts';
import { nameRuns, pastEvents, recentWorkOrders, type RunRecorder } from './work-orders.ts';

export function activityFeature(
  parts: FeedParts & MeterParts & { events: Events; endpoint: EndpointAddress },
  hosts: RunRecorder[],
) {
  const { events, receipts, clock, endpoint } = parts;
  const feed = floorFeed(parts);
  const meter = costMeter(parts);
  let cancelCostNews: (() => void) | undefined;
  // This topic also changes with the policy, which gives each badge its role.
  events.subscribe((event) => event.type === 'changed' && event.topic === 'badges' && feed.reset());

  /** One event tells clients of all the requests in a second. */
  function announceCost(): void {
    cancelCostNews ??= clock.after(SECOND, () => {
      cancelCostNews = undefined;
      events.changed('cost');
    });
  }

  return {
    commands: {
      'floor.feed': async ({ after }) => ({
        ...(await feed.read(after)),
        running: endpoint.url !== undefined,
      }),
      async 'floor.workOrders'() {
        const names = await nameRuns(receipts, hosts, await recentWorkOrders(receipts));
        return [...names].map(([name, run]) => ({ name, label: runLabel(run), run }));
      },
      'workOrders.name': async ({ work_order }) =>
        (await nameRuns(receipts, hosts, [work_order])).get(work_order),
      async 'floor.replay'({ work_order }) {
        const past = await pastEvents(receipts, work_order);
        const all = [...feed.remarksOn(work_order), ...past.events];
        return { ...past, events: all.sort((first, second) => first.at - second.at) };
      },
      /** A badge is told only of its own profile's requests. */
      async 'cost.summary'({ by, days, limit }, caller) {
        const profile = askingProfile(caller);
        const { rows, total } = await meter.summary(by, days, profile);
        const kept = rows.slice(0, limit);
        const workOrders = by === 'work_order' ? kept.flatMap(({ name }) => name || []) : [];
        const names = await nameRuns(receipts, hosts, workOrders, profile);
        const shown = kept.map(({ name, ...usage }) => {
          const run = names.get(name ?? '');
          return { name, label: run ? runLabel(run) : name, ...usage };
        });
        return { rows: shown, total, omitted: rows.length - shown.length };
      },
    } satisfies Handlers,
    onReceipt: feed.noteReceipt,
    onActivity(activity) {
      if (activity.kind !== 'usage') return feed.noteActivity(activity);
      meter.record(activity);
      announceCost();
    },
    start: meter.forgetOldDays,
    stop: () => cancelCostNews?.(),
    usageSince: meter.usageSince,
  } satisfies Feature & Pick<typeof meter, 'usageSince'>;
}
