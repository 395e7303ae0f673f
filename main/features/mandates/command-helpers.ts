import type { Requests } from '../../gate/cards/requests.ts';
import type { Events } from '../../gate/events.ts';
import type { JobSummary } from '../../protocol/mandates.ts';
import type { JobFinder } from './job-finder.ts';
import type { WatchedJob } from './jobs.ts';
import type { JobViews } from './views.ts';

export type CommandHelpers = ReturnType<typeof commandHelpers>;

/** What every command about a job needs: to find the job, to show it, and to announce a change. */
export function commandHelpers(finder: JobFinder, views: JobViews, requests: Requests, events: Events) {
  /** Withdraws the cards that describe the old state, and has the screens read again. */
  function announce(): void {
    requests.dropStale();
    events.changed('mandate', 'status');
  }

  function announceAndShow(job: WatchedJob): JobSummary {
    announce();
    return views.summaryOf(job);
  }

  return { finder, views, announce, announceAndShow };
}
