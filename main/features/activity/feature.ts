import { z } from 'zod';
import { COST_GROUPS } from '../../../floor/cost.ts';
import { runLabel } from '../../protocol/wording/run-name.ts';
import { askingProfile, refuseAgents } from '../../gate/callers.ts';
import { command } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { Feed } from './feed.ts';
import { Meter } from './meter.ts';
import { nameRuns } from './run-names.ts';
import { pastEvents, recentWorkOrders } from './work-orders.ts';

const COST_NEWS_MS = 1000;

const costQuestion = z.object({
  by: z.enum(COST_GROUPS).default('role'),
  days: z.int().min(1).max(366).default(30),
  limit: z.int().min(1).optional(),
});

export function floorFeature(core: Core) {
  const { events, receipts, clock } = core;
  const feed = new Feed(core);
  const meter = new Meter(core);
  let unsubscribe: (() => void) | undefined;
  let cancelCostNews: (() => void) | undefined;

  function announceCost(): void {
    cancelCostNews ??= clock.after(COST_NEWS_MS, () => {
      cancelCostNews = undefined;
      events.changed('cost');
    });
  }

  return {
    commands: {
      'floor.feed': command({
        access: 'read',
        input: z.object({ after: z.string().max(100).optional() }),
        async run({ after }, caller) {
          refuseAgents(caller);
          return { ...(await feed.read(after)), running: core.url !== undefined };
        },
      }),
      'floor.workOrders': command({
        access: 'read',
        input: z.object({}),
        async run(_input, caller) {
          refuseAgents(caller);
          const names = await nameRuns(core, await recentWorkOrders(receipts));
          return [...names].map(([name, run]) => ({ name, label: runLabel(run), run }));
        },
      }),
      'workOrders.name': command({
        access: 'read',
        input: z.object({ work_order: z.string() }),
        async run({ work_order }, caller) {
          refuseAgents(caller);
          return (await nameRuns(core, [work_order])).get(work_order);
        },
      }),
      'floor.replay': command({
        access: 'read',
        input: z.object({ work_order: z.string().min(1) }),
        async run({ work_order }, caller) {
          refuseAgents(caller);
          const past = await pastEvents(receipts, work_order);
          const all = [...feed.remarksOn(work_order), ...past.events];
          return { ...past, events: all.sort((first, second) => first.at - second.at) };
        },
      }),
      /** A badge is told only of its own profile's requests. */
      'cost.summary': command({
        access: 'read',
        input: costQuestion,
        async run({ by, days, limit }, caller) {
          const profile = askingProfile(caller);
          const { rows, total } = await meter.summary({ by, days, profile });
          const kept = rows.slice(0, limit);
          const workOrders = by === 'work_order' ? kept.flatMap(({ name }) => name || []) : [];
          const names = await nameRuns(core, workOrders, profile);
          const shown = kept.map(({ name, ...usage }) => {
            const run = names.get(name ?? '');
            return { name, label: run ? runLabel(run) : name, ...usage };
          });
          return { rows: shown, total, omitted: rows.length - shown.length };
        },
      }),
    },
    start() {
      meter.forgetOldDays();
      unsubscribe = events.subscribe((event) => {
        if (event.type === 'receipt') feed.receipt(event.receipt);
        else if (event.type === 'changed' && event.topic === 'badges') feed.reset();
        else if (event.type === 'activity' && event.activity.kind !== 'usage') feed.activity(event.activity);
        else if (event.type === 'activity') {
          meter.record(event.activity);
          announceCost();
        }
      });
    },
    stop() {
      unsubscribe?.();
      cancelCostNews?.();
    },
  } satisfies Feature;
}
