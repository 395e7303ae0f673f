import { realDisk } from '../../system/disk.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { driftCommands } from './drift-commands.ts';
import { eraseCall } from './erasure.ts';
import { importCommands } from './import-commands.ts';
import { Inbox } from './inbox.ts';
import { jobCommands } from './job-commands.ts';
import { Jobs } from './jobs.ts';
import { Keeper } from './enforcer.ts';
import { Lookout } from './job-monitor.ts';
import type { Parts } from './parts.ts';
import { Runs } from './runs.ts';
import { scopeCommands } from './scope-commands.ts';
import { Scopes } from './scopes.ts';
import { MandateSettings } from './settings.ts';
import { statusTool } from './status-tool.ts';
import { versionCommands } from './version-commands.ts';
import { Versions } from './versions.ts';
import { problemsOf } from './views.ts';
import { jobsSeenBy, overflowsSeenBy } from './watching.ts';

export function mandatesFeature(core: Core) {
  const { store, clock } = core;
  const disk = realDisk(core.env);
  const jobs = new Jobs(store);
  const parts: Parts = {
    core,
    disk,
    jobs,
    settings: new MandateSettings(store),
    versions: new Versions(store, jobs, disk),
    runs: new Runs(store, clock, (job, run) => lookout.onObserved(job, run)),
    inbox: new Inbox(store),
    scopes: new Scopes(store),
  };
  const lookout = new Lookout(parts);
  const keeper = new Keeper(parts);
  core.receipts.onErase.push((receipt) => eraseCall(parts, receipt));

  const feature = {
    commands: {
      ...jobCommands(parts),
      ...versionCommands(parts),
      ...driftCommands(parts),
      ...scopeCommands(parts),
      ...importCommands(parts),
    },
    toolSources: [statusTool(parts, keeper)],
    gaps: (caller: Caller) => [
      ...overflowsSeenBy(parts, caller),
      ...jobsSeenBy(parts, caller).flatMap((job) => problemsOf(parts, job)),
    ],
    start: () => lookout.start(),
    stop() {
      lookout.stop();
      parts.runs.flush();
    },
  } satisfies Feature;
  return { ...feature, keeper };
}
