// Builds the gate's own parts on one store, and says what each change sets off. Only the wiring may import this file.
import { devNull } from 'node:os';
import { messageOf } from '../../engine/errors.ts';
import type { Activity } from '../protocol/activity.ts';
import { startOfDay } from '../protocol/day.ts';
import type { HookHost } from '../protocol/hooks.ts';
import { DEFAULT_SETTINGS } from '../protocol/setup.ts';
import type { Clock } from '../system/clock.ts';
import { logError } from '../system/log.ts';
import { filesIn, type Environment } from '../system/paths.ts';
import { Badges } from './badges.ts';
import { createGate, type Gate } from './calls/gate.ts';
import { HostOffers } from './calls/host-offers.ts';
import { Ledger, LEDGER_SPAN } from './calls/ledger.ts';
import { Lineage } from './calls/lineage.ts';
import { Queue } from './calls/queue.ts';
import { Tripwires } from './calls/tripwires.ts';
import { UnconfirmedRuns } from './calls/unconfirmed-runs.ts';
import { Cards } from './cards/cards.ts';
import { Requests } from './cards/requests.ts';
import type { Command } from './command.ts';
import type { ConnectedDevices } from './devices/connected.ts';
import type { DeviceListener } from './devices/listener.ts';
import { PairedDevices } from './devices/paired.ts';
import { Events } from './events.ts';
import type { Feature } from './feature.ts';
import { Grants } from './grants/grants.ts';
import { Halt } from './halt/halt.ts';
import { PendingStops } from './halt/pending-stops.ts';
import { carryOverRenamedRoles } from './halt/renamed-roles.ts';
import { applyStop, stopTargets } from './halt/stop-targets.ts';
import { PolicyStore } from './policy/policy-store.ts';
import type { GateExtensions } from './ports.ts';
import { OutageMonitor } from './receipts/outage.ts';
import { Receipts } from './receipts/receipts.ts';
import type { Keychain } from './secrets/keychain.ts';
import { openQueue } from './secrets/queue-key.ts';
import { Settings } from './store/settings.ts';
import { Store } from './store/store.ts';

export interface CoreOptions {
  /** The data folder. */
  home: string;
  env: Environment;
  clock: Clock;
  keychain: Keychain;
  devices: Pick<ConnectedDevices, 'canAnswer' | 'has'>;
  deviceListener: DeviceListener;
  inMemory?: boolean;
  onDamage(): void;
}

/** What is known only later, because the features are built from the parts here. */
interface LaterParts {
  features(): Feature[];
  extensions(): GateExtensions;
  commandNamed(name: string): Command;
  requireRecovered(): void;
}

export type Core = ReturnType<typeof createCore>;

export function createCore({ inMemory, ...given }: CoreOptions, later: LaterParts) {
  const { home, clock, devices, deviceListener, onDamage } = given;
  const { features, extensions, commandNamed, requireRecovered } = later;
  const endpoint: { url?: string } = {};
  const startedFeatures = (): Feature[] => (endpoint.url ? features() : []);
  const files = filesIn(home);
  const events = new Events();
  const store = new Store(inMemory ? ':memory:' : files.store);
  const settings = new Settings(store, { collection: 'settings', defaults: DEFAULT_SETTINGS });
  const ledger: Ledger = new Ledger(() => startOfDay(clock.now(), policy.current.timezone));
  const receipts = new Receipts(store, inMemory ? devNull : files.head, clock, (receipt) => {
    ledger.note(receipt);
    for (const feature of features()) feature.onReceipt?.(receipt);
    events.emit({ type: 'receipt', receipt });
  });
  for (const receipt of receipts.keptSince(clock.now() - LEDGER_SPAN)) ledger.note(receipt);

  const cards = new Cards(events);
  const outage = new OutageMonitor({ home, store, receipts, clock, events, onDamage });
  const stops: PendingStops = new PendingStops({
    home,
    clock,
    inMemory,
    targets: () => stopTargets(policy.current, badges, grants, pairedDevices),
    apply: (target, stop) => applyStop({ halt, badges, stops, gate, pairedDevices }, target, stop),
    onChange: () => events.changed('status'),
  });
  const halt: Halt = new Halt({ store, receipts, clock, stops, onChange: followHalt });
  function followHalt(stopped: boolean, role?: string): void {
    try {
      if (stopped) gate.voidStopped(role);
      else tripwires.forgetCalls();
    } finally {
      events.changed('status');
      requests.dropStale('resume', 'role.resume');
    }
  }
  const grants: Grants = new Grants(store, receipts, clock, () => events.changed('grants'));
  const requests = new Requests({ store, cards, receipts, clock, devices, commandNamed });
  const policy: PolicyStore = new PolicyStore({
    home,
    store,
    receipts,
    extensions,
    remoteProfiles: () => badges.list().flatMap(({ profile, remote }) => (remote ? profile : [])),
    onChange(accepted) {
      if (accepted) followRoleRenames();
      if (accepted) grants.end('The policy changed.');
      gate.recheckOpenCalls();
      if (endpoint.url) requests.dropStale();
      if (endpoint.url) openQueue(core).catch(logError);
      events.changed('policy', 'status', 'badges');
    },
  });
  const badges: Badges = new Badges({
    store,
    receipts,
    clock,
    stops,
    onChange(revoked) {
      events.changed('badges', 'status', 'policy');
      if (revoked) gate.voidRevokedBadge(revoked);
      else followRoleRenames();
      for (const feature of startedFeatures()) feature.onBadgesChanged?.();
    },
  });
  const pairedDevices: PairedDevices = new PairedDevices({
    store,
    receipts,
    clock,
    stops,
    onChange() {
      void deviceListener.follow();
      for (const feature of startedFeatures()) feature.onDevicesChanged?.();
      events.changed('devices', 'phone');
    },
  });
  const tripwires = new Tripwires({
    store,
    clock,
    halt,
    policy: () => policy.current,
    notify: (title, body) => events.emit({ type: 'notice', title, body, route: { screen: 'receipts' } }),
  });

  const followRoleRenames = (): void => carryOverRenamedRoles({ ...shared, store, policy, badges });

  const shared = {
    clock,
    receipts,
    ledger,
    cards,
    halt,
    grants,
    tripwires,
    lineage: new Lineage(store, clock),
    queue: new Queue(store),
    hostOffers: new HostOffers(store, () => events.changed('status')),
    unconfirmedRuns: new UnconfirmedRuns(store, receipts, grants),
  };
  const gate: Gate = createGate({
    ...shared,
    // A paired device may wake, or find its network again, before the card expires.
    devices: { canAnswer: () => devices.canAnswer() || pairedDevices.list().length > 0 },
    policy: () => policy.current,
    cardSeconds: () => settings.values.card_seconds,
    extensions,
    requireRecovered,
  });
  const core = {
    ...given,
    ...shared,
    store,
    events,
    settings,
    policy,
    badges,
    pairedDevices,
    requests,
    stops,
    outage,
    gate,
    hookOf: (host: HookHost) => extensions().hooks[host],
    toolsChanged(): void {
      gate.recheckOpenCalls();
      for (const feature of startedFeatures()) feature.onToolsChanged?.();
      events.changed('tools');
    },
    noteActivity(activity: Activity): void {
      const { kind, profile, role, session_id, parent_session_id, cost_usd } = activity;
      if (kind === 'subagent' && session_id && parent_session_id)
        shared.lineage.note(profile, session_id, { parent: parent_session_id });
      if (kind === 'usage' && cost_usd) tripwires.noteModelCost(role, cost_usd);
      try {
        for (const feature of features()) feature.onActivity?.(activity);
      } catch (error) {
        // The next report may be the one that sets off a tripwire, so a full disk must not end the batch.
        console.error(`An agent's report was not stored: ${messageOf(error)}`);
      }
      events.emit({ type: 'activity', activity });
    },
    endpoint,
    followRoleRenames,
  };
  return core;
}
