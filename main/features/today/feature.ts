// Today: what happened while the founder was away, and whether any of it needed them. It decides nothing.
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import type { Halt } from '../../gate/halt/halt.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import type { ModelUsage } from '../../protocol/floor.ts';
import type { Clock } from '../../system/clock.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { wasMissed } from './calls.ts';
import { downtimeRecords, HEARTBEAT } from './downtime.ts';
import { mishapsOf, type JobRecord } from './jobs.ts';
import { missedMark } from './missed.ts';
import { startOfSpan, summarise } from './summary.ts';

interface TodayParts {
  store: Store;
  clock: Clock;
  events: Events;
  receipts: Receipts;
  badges: Badges;
  halt: Halt;
  policy: { readonly current: Policy };
  /** The host's records of a profile's jobs, with their runs from `since` on. */
  jobRecords(profile: string, since: number): Omit<JobRecord, 'profile'>[];
  modelUsageSince(since: number): Promise<ModelUsage>;
}

export function todayFeature(parts: TodayParts) {
  const { store, clock, events, receipts, badges, halt, policy, jobRecords, modelUsageSince } = parts;
  const downtime = downtimeRecords(store, clock);
  const missed = missedMark(store, events);
  let heartbeat: NodeJS.Timeout | undefined;

  /** On a full disk the gate must go on, and it reports that outage by itself. */
  const ifStorable = (write: () => void): void => void orUndefined(write);

  async function jobsSince(since: number): Promise<JobRecord[]> {
    const profiles = badges.list().flatMap(({ profile, remote }) => (remote ? [] : profile));
    const jobs = await mapInTurns(profiles, (profile) =>
      jobRecords(profile, since).map((job) => ({ ...job, profile })),
    );
    return jobs.flat();
  }

  function noteMishaps(jobs: JobRecord[]): void {
    const times = heartbeat ? jobs.flatMap((job) => mishapsOf(job, clock.now())) : [];
    for (const at of times) ifStorable(() => missed.note(at));
  }

  const lookAtJobs = (): void => void jobsSince(missed.seenUntil()).then(noteMishaps);

  return {
    commands: {
      async 'today.summary'({ hours }) {
        const now = clock.now();
        const since = startOfSpan(now, hours);
        // The machine may have woken a moment ago.
        if (heartbeat) ifStorable(downtime.beat);
        const [jobs, usage] = [await jobsSince(since), await modelUsageSince(since)];
        noteMishaps(jobs);
        const downSpans = downtime.since(since, heartbeat !== undefined);
        const { timezone } = policy.current;
        return summarise(receipts, { since, now, timezone, jobs, usage, downSpans, halt: halt.current });
      },
      'today.missed': () => ({ since: missed.since() }),
      'today.markSeen': ({ until }) => missed.markSeen(Math.min(until, clock.now())),
    } satisfies Handlers,
    onReceipt(receipt) {
      if (wasMissed(receipt)) ifStorable(() => missed.note(clock.now()));
    },
    start() {
      ifStorable(downtime.start);
      // What went wrong before Countersign was there is not something that the founder missed.
      if (!missed.seenUntil() && !missed.since()) ifStorable(() => missed.markSeen(clock.now() - 1));
      // A real timer, since its purpose is to notice when real time has passed without it.
      heartbeat = setInterval(() => {
        ifStorable(downtime.beat);
        lookAtJobs();
      }, HEARTBEAT).unref();
      lookAtJobs();
    },
    stop() {
      if (heartbeat) ifStorable(downtime.stop);
      clearInterval(heartbeat);
      heartbeat = undefined;
    },
  } satisfies Feature;
}
