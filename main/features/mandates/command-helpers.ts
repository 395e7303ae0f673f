import type { Requests } from '../../gate/cards/requests.ts';
import type { Events } from '../../gate/events.ts';
import type { JobSummary } from '../../protocol/mandates.ts';
import type { JobFinder } from './job-finder.ts';
import type { WatchedJob } from './jobs.ts';
import type { JobViews } from './views.ts';

export type CommandHelpers = ReturnType<typeof commandHelpers>;

interface HelperUses {
  requests: Requests;
  events: Events;
  gate: { recheckNamedShips(): void };
}

/** What every command about a job needs: to find the job, to show it, and to announce a change. */
export function commandHelpers(finder: JobFinder, views: JobViews, { requests, events, gate }: HelperUses) {
  /** Withdraws the cards and unclaimed ships that rest on the old state, and has the screens read again. */
  function announce(): void {
    requests.dropStale();
    gate.recheckNamedShips();
    events.changed('mandate', 'status');
  }

  function announceAndShow(job: WatchedJob): JobSummary {
    announce();
    return views.summaryOf(job);
  }

  return { finder, views, announce, announceAndShow };
}
