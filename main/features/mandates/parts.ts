import type { Disk } from '../../../engine/effects/disk.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import type { Core } from '../../gate/core.ts';
import type { Inbox } from './inbox.ts';
import type { Jobs, WatchedJob } from './jobs.ts';
import type { Runs } from './runs.ts';
import type { Scopes } from './scopes.ts';
import type { MandateSettings, Mode } from './settings.ts';
import type { Versions } from './versions.ts';

/** The state that the keeper and the commands share. */
export interface Parts {
  core: Core;
  disk: Disk;
  settings: MandateSettings;
  jobs: Jobs;
  versions: Versions;
  runs: Runs;
  inbox: Inbox;
  scopes: Scopes;
}

export const modeOf = ({ settings }: Parts, job: WatchedJob): Mode => job.mode ?? settings.values.mode;

export const isRemote = ({ core }: Parts, profile: string): boolean =>
  core.badges.list().some((badge) => badge.profile === profile && badge.remote);

/** The job's name for a title. An agent may have chosen it. */
export const titleOf = ({ name }: WatchedJob): string => clip(visible(name), 60);

/** Ends a command that changed something: cards about the old state are withdrawn, and screens read again. */
export function announceChange({ core }: Parts): void {
  core.requests.dropStale();
  core.events.changed('mandate', 'status');
}

/** Puts a change on record before it is made. */
export function recordAction({ core }: Parts, action: string, job: WatchedJob, reason: string): void {
  core.receipts.record(`mandate_${action}`, {
    reason,
    input: { profile: job.profile, job: job.name, id: job.id },
  });
}
