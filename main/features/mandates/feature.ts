import { recordedCalls } from '../../../engine/mandate/recorded.ts';
import type { Badges } from '../../gate/badges.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import type { Requests } from '../../gate/cards/requests.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import type { Hosts } from '../../gate/hosts.ts';
import type { Mandates } from '../../gate/ports.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import type { Clock } from '../../system/clock.ts';
import { realDisk } from '../../system/disk.ts';
import type { Environment } from '../../system/paths.ts';
import { callBinder } from './binding.ts';
import { createChanges } from './changes.ts';
import { doctorCommand } from './doctor.ts';
import { driftCommands } from './drift-commands.ts';
import { createEnforcer } from './enforcer.ts';
import { eraseCall } from './erasure.ts';
import { fileCommands } from './file-commands.ts';
import { importCommands } from './import-commands.ts';
import { Inbox } from './inbox.ts';
import { jobCommands } from './job-commands.ts';
import { createJobFinder } from './job-finder.ts';
import type { JobHost } from './job-host.ts';
import { createJobMonitor } from './job-monitor.ts';
import { Jobs } from './jobs.ts';
import { createLearner } from './learning.ts';
import { Runs } from './runs.ts';
import { scopeCommands } from './scope-commands.ts';
import { Scopes } from './scopes.ts';
import { statusTool } from './status-tool.ts';
import { versionCommands } from './version-commands.ts';
import { Versions } from './versions.ts';
import { createJobViews } from './views.ts';
import { createJobWatcher } from './watching.ts';

interface MandatesNeeds {
  env: Environment;
  clock: Clock;
  store: Store;
  events: Events;
  badges: Badges;
  receipts: Receipts;
  requests: Requests;
  endpoint: EndpointAddress;
  policy: { current: { canonicalTool(tool: string): string } };
}

export function mandatesFeature(needs: MandatesNeeds, host: JobHost, actionOf: Hosts['actionOf']) {
  const { clock, store, events, badges, receipts, policy } = needs;
  const disk = realDisk(needs.env);
  const recorded = recordedCalls(disk, actionOf);
  const changes = createChanges(receipts, needs.requests, events);
  const jobs = new Jobs(store);
  const versions = new Versions(store, jobs, changes, disk);
  const runs = new Runs(store, clock, (job, run) => monitor.onObserved(job, run));
  const inbox = new Inbox(store);
  const scopes = new Scopes(store);

  const holders = [scopes, inbox, runs, versions];
  const watcher = createJobWatcher(jobs, inbox, holders, host, { badges, events, clock, disk });
  const finder = createJobFinder(jobs, watcher, host, badges);
  const canonicalTool = (tool: string): string => policy.current.canonicalTool(tool);
  const learner = createLearner({ versions, runs, inbox }, finder, host, disk, recorded, canonicalTool);
  const views = createJobViews({ jobs, versions, runs, inbox }, watcher, learner, host, disk);
  const monitor = createJobMonitor(jobs, watcher, learner, host, { badges, events, clock });
  const bind = callBinder(jobs, runs, scopes, host, clock);
  const gaps = (caller: Caller): string[] => [
    ...watcher.overflowsOf(askingProfile(caller)),
    ...finder.seenBy(caller).flatMap(views.problemsOf),
  ];
  receipts.onErase.push((receipt) => {
    eraseCall({ jobs, runs, inbox }, receipt);
    events.changed('mandate');
  });

  return {
    commands: {
      ...jobCommands(store, jobs, watcher, host, finder, views, changes),
      ...versionCommands({ jobs, versions }, watcher, learner, disk, finder, views, changes),
      ...driftCommands({ versions, runs, inbox }, events, finder, views, changes),
      ...scopeCommands(scopes, runs, watcher, finder, views, changes),
      ...importCommands({ jobs, versions }, watcher, host, finder, views, changes),
      ...doctorCommand({ jobs, versions }, watcher, host, needs.endpoint, gaps),
      ...fileCommands(disk, recorded),
    },
    toolSources: [statusTool(bind, jobs, versions, runs, inbox)],
    gaps,
    onBadgesChanged: monitor.onBadgesChanged,
    start: monitor.start,
    stop() {
      monitor.stop();
      runs.flush();
    },
    enforcer: createEnforcer(bind, watcher, { jobs, versions, runs, inbox }, { events, clock, disk }),
  } satisfies Feature & { enforcer: Mandates };
}
