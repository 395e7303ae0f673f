// What mandates need to know of the host that schedules jobs.
import type { Call } from '../../../engine/call.ts';

export interface JobHost {
  /** The host's profiles on this machine. */
  profiles(): string[];
  /** Undefined when the list cannot be read, which is not the same as a list with no jobs. */
  jobsOf(profile: string): ScheduledJob[] | undefined;
  /** Gives the function that stops watching, or undefined if the host has no such profile. `onLost` ends the watch. */
  watchJobs(profile: string, onChange: () => void, onLost: () => void): (() => void) | undefined;
  /** When a run began, later than `since`, that should have called the gate. It throws if the records are busy. */
  runSince(profile: string, jobId: string, since: number): number | undefined;
  pastRuns(profile: string, jobId: string, most: number): PastRun[];
  /** `path` is one session's transcript, or a folder of them. It is absolute, or starts with `~`. */
  runsInTranscripts(path: string, most: number): PastRun[];
  /** What the founder approved in the Mandate plugin. It throws if the plugin's database cannot be read. */
  pluginMandates(profile: string): { id: string; name: string | null; yaml: string; sha256: string }[];
  /** A sentence for each of these profiles whose calls do not reach the gate. */
  coverageGaps(profiles: string[]): Promise<string[]>;
}

export interface ScheduledJob {
  profile: string;
  id: string;
  name: string;
  prompt: string;
  workdir?: string;
  enabled: boolean;
}

export interface PastRun {
  /** The id that the gate would have been given for the run. */
  id: string;
  startedAt: number;
  calls: Pick<Call, 'tool' | 'input'>[];
  /** Calls that were blocked or cannot be read. */
  skipped: number;
}

export const scheduledJob = (host: JobHost, job: { profile: string; id: string }): ScheduledJob | undefined =>
  host.jobsOf(job.profile)?.find(({ id }) => id === job.id);
