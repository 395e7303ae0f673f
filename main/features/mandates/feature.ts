import { recordedCalls } from '../../../engine/mandate/recorded.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { outputOwner } from '../../../engine/mandate/saved-output.ts';
import type { Machine } from '../../../engine/protection/machine.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Requests } from '../../gate/cards/requests.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import type { Hosts } from '../../gate/hosts.ts';
import type { Confiner, Mandates } from '../../gate/ports.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import type { Clock } from '../../system/clock.ts';
import { realDisk } from '../../system/disk.ts';
import type { Environment } from '../../system/paths.ts';
import { approvalCommands } from './approval-commands.ts';
import { callBinder } from './binding.ts';
import { commandHelpers } from './command-helpers.ts';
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
import { createJobTerms } from './job-terms.ts';
import { Jobs } from './jobs.ts';
import { createLearner } from './learning.ts';
import { OwnOutputs } from './own-outputs.ts';
import { createProgramWatch } from './program-watch.ts';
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
  /** The gate's own. */
  machine: () => Machine;
  policy: { current: Pick<Policy, 'canonicalTool' | 'roleOf'> };
  gate: { recheckNamedShips(): void };
  sandboxObstacle: Confiner['obstacle'];
}

export function mandatesFeature(needs: MandatesNeeds, host: JobHost, { actionOf, adapters }: Hosts) {
  const { clock, store, events, badges, receipts, policy } = needs;
  const disk = realDisk(needs.env);
  const ownerOf = outputOwner(
    adapters.map(({ guard }) => guard),
    disk,
  );
  const recorded = recordedCalls(disk, actionOf, ownerOf);
  const jobs = new Jobs(store, receipts);
  const versions = new Versions(store, jobs, disk);
  const runs = new Runs(store, clock, (job, run) => monitor.onObserved(job, run));
  const records = { jobs, versions, runs, inbox: new Inbox(store), scopes: new Scopes(store) };

  const watcher = createJobWatcher(records, host, { badges, events, clock, disk });
  const finder = createJobFinder(jobs, watcher, host, badges);
  const canonicalTool = (tool: string): string => policy.current.canonicalTool(tool);
  const programs = createProgramWatch(records, clock, needs.machine);
  const learner = createLearner(
    records,
    finder,
    host,
    programs,
    needs.machine,
    disk,
    recorded,
    canonicalTool,
  );
  const bind = callBinder(records, host, clock);
  const enforcer = createEnforcer(bind, watcher, records, programs, {
    events,
    clock,
    disk,
    ownOutputs: new OwnOutputs(ownerOf),
  });
  const roleOf = (profile: string) => policy.current.roleOf(profile);
  const terms = createJobTerms(records, watcher, {
    enforcer,
    roleOf,
    sandboxObstacle: needs.sandboxObstacle,
  });
  const views = createJobViews(records, watcher, learner, terms, host, disk);
  const helpers = commandHelpers(finder, views, needs);
  const monitor = createJobMonitor(jobs, watcher, learner, host, { badges, events, clock });
  const gaps = (caller: Caller): string[] => [
    ...watcher.overflowsOf(askingProfile(caller)),
    ...finder.seenBy(caller).flatMap(views.problemsOf),
  ];
  receipts.onErase.push((receipt) => {
    eraseCall(records, receipt);
    events.changed('mandate');
  });

  return {
    commands: {
      ...jobCommands(records, helpers, watcher, host, terms, { store, receipts }),
      ...versionCommands(records, helpers, learner, terms, disk),
      ...approvalCommands(records, helpers, terms),
      ...driftCommands(records, helpers, events),
      ...scopeCommands(records, helpers),
      ...importCommands(records, helpers, host),
      ...doctorCommand(records, watcher, host, needs.endpoint, terms, gaps),
      ...fileCommands(disk, needs.machine, recorded),
    },
    toolSources: [statusTool(bind, records, terms)],
    gaps: (caller) => [...gaps(caller), ...finder.seenBy(caller).flatMap(terms.uncarded)],
    onBadgesChanged: monitor.onBadgesChanged,
    start: monitor.start,
    stop() {
      monitor.stop();
      programs.stop();
      runs.flush();
    },
    enforcer,
  } satisfies Feature & { enforcer: Mandates };
}
