import { devNull } from 'node:os';
import { messageOf } from '../../engine/errors.ts';
import { Doubts } from './calls/unconfirmed-runs.ts';
import { Ledger, LEDGER_SPAN } from './calls/ledger.ts';
import { Lineage } from './calls/lineage.ts';
import type { GateExtensions } from './ports.ts';
import type { Clock } from '../system/clock.ts';
import { startOfDay } from '../../engine/policy/day.ts';
import { Queue } from './calls/queue.ts';
import { Tripwires } from './calls/tripwires.ts';
import { Cards } from './cards/cards.ts';
import { createGate, type Gate } from './calls/gate.ts';
import { Grants } from './grants/grants.ts';
import { Halt } from './halt/halt.ts';
import { Receipts } from './receipts/receipts.ts';
import { Store } from './store/store.ts';
import type { Keychain } from './secrets/keychain.ts';
import type { EndpointAddress } from './endpoint/address.ts';
import { Badges } from './badges.ts';
import type { Command } from './command.ts';
import { Events } from './events.ts';
import { OutageMonitor } from './store/outage.ts';
import { PendingStops } from './halt/pending-stops.ts';
import { filesIn, type Environment } from '../system/paths.ts';
import { PolicyKeeper } from './policy/policy-store.ts';
import { Requests } from './cards/requests.ts';
import { gateSettings, type Settings } from './settings.ts';
import type { Devices } from './devices.ts';
import type { Feature } from './feature.ts';
import type { Activity } from '../protocol/activity.ts';
import { applyStop, followRoleRenames, stopTargets } from './halt/stopping.ts';

/** What every feature is built on. */
export interface Core {
  clock: Clock;
  receipts: Receipts;
  ledger: Ledger;
  lineage: Lineage;
  doubts: Doubts;
  cards: Cards;
  halt: Halt;
  grants: Grants;
  queue: Queue;
  tripwires: Tripwires;
  /** The data folder. */
  home: string;
  env: Environment;
  devices: Pick<Devices, 'canAnswer'>;
  toolsChanged(): void;
  onDamage: () => void;
  noteActivity(activity: Activity): void;
  store: Store;
  events: Events;
  keychain: Keychain;
  settings: Settings;
  policy: PolicyKeeper;
  badges: Badges;
  requests: Requests;
  stops: PendingStops;
  outage: OutageMonitor;
  gate: Gate;
  /** Set once the endpoint listens. */
  url?: string;
  endpoint: EndpointAddress;
}

export interface CoreOptions extends Pick<Core, 'home' | 'env' | 'clock' | 'keychain'> {
  devices: Core['devices'];
  features?(): Feature[];
  onDamage?: () => void;
  /** Stores nothing: for reading a data folder that does not exist yet. */
  inMemory?: boolean;
  extensions(): GateExtensions;
  commandNamed(name: string): Command;
}

export function createCore({
  inMemory,
  extensions,
  commandNamed,
  devices,
  features = () => [],
  onDamage = () => undefined,
  ...given
}: CoreOptions): Core {
  const { home, clock } = given;
  const files = filesIn(home);
  const events = new Events();
  const store = new Store(inMemory ? ':memory:' : files.store);
  const settings = gateSettings(store);
  const ledger = new Ledger(() => startOfDay(clock.now(), policy.current.timezone));
  const receipts = new Receipts(store, inMemory ? devNull : files.head, clock, (receipt) => {
    ledger.note(receipt);
    for (const feature of features()) feature.onReceipt?.(receipt);
    events.emit({ type: 'receipt', receipt });
  });
  for (const receipt of receipts.keptSince(clock.now() - LEDGER_SPAN)) ledger.note(receipt);

  const cards = new Cards({
    raised(card) {
      events.emit({ type: 'card-raised', card });
      events.changed('cards', 'status');
    },
    settled(id) {
      events.emit({ type: 'card-settled', id });
      events.changed('cards', 'status');
    },
  });
  const outage = new OutageMonitor({ home, store, receipts, clock, events, onDamage });
  const stops: PendingStops = new PendingStops({
    home,
    clock,
    inMemory,
    targets: () => stopTargets(core),
    apply: (target, stop) => applyStop(core, target, stop),
    onChange: () => events.changed('status'),
  });
  const halt: Halt = new Halt(store, receipts, clock, stops, ({ stopped, role }) => {
    try {
      if (stopped) gate.voidStopped(role);
      else tripwires.forgetCalls();
    } finally {
      events.changed('status');
      requests.dropStale('resume', 'role.resume');
    }
  });
  const grants = new Grants(store, receipts, clock, () => events.changed('grants'));
  const requests = new Requests({ store, cards, receipts, clock, devices, commandNamed });
  const policy: PolicyKeeper = new PolicyKeeper({
    home,
    store,
    receipts,
    toolSources: () => [extensions().tools],
    onChange(accepted) {
      if (accepted) followRoleRenames(core);
      if (accepted) grants.end('The policy changed.');
      gate.recheckOpenCalls();
      if (core.url) requests.dropStale();
      events.changed('policy', 'status', 'badges');
    },
  });
  const badges = new Badges({
    store,
    receipts,
    clock,
    stops,
    onChange(revoked) {
      events.changed('badges', 'status', 'policy');
      if (core.url) for (const feature of features()) feature.onBadgesChanged?.();
      if (revoked) gate.voidRevokedBadge(revoked);
      else followRoleRenames(core);
    },
  });
  const tripwires = new Tripwires({
    store,
    clock,
    halt,
    policy: () => policy.current,
    notify: (title, body) => events.emit({ type: 'notice', title, body, route: { screen: 'receipts' } }),
  });

  const shared = {
    clock,
    receipts,
    ledger,
    cards,
    halt,
    grants,
    tripwires,
    devices,
    lineage: new Lineage(store, clock),
    queue: new Queue(store),
    doubts: new Doubts(store, receipts, grants),
  };
  const gate = createGate({
    ...shared,
    policy: () => policy.current,
    cardSeconds: () => settings.values.card_seconds,
    extensions,
  });
  const core: Core = {
    ...given,
    ...shared,
    store,
    events,
    settings,
    policy,
    badges,
    requests,
    stops,
    outage,
    onDamage,
    gate,
    toolsChanged() {
      gate.recheckOpenCalls();
      if (core.url) for (const feature of features()) feature.onToolsChanged?.();
      events.changed('tools');
    },
    noteActivity(activity) {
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
    endpoint: {
      get url() {
        return core.url;
      },
    },
  };
  return core;
}
