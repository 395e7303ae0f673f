import type { Inbox } from './inbox.ts';
import type { Jobs } from './jobs.ts';
import type { Runs } from './runs.ts';
import type { Scopes } from './scopes.ts';
import type { Versions } from './versions.ts';

/** What is stored about jobs. The last four file their documents under a job's key. */
export interface JobRecords {
  jobs: Jobs;
  versions: Versions;
  runs: Runs;
  inbox: Inbox;
  scopes: Scopes;
}
