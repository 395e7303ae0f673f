import type { Policy } from '../../engine/policy/policy.ts';
import { isSafeguarded } from '../../engine/policy/safeguard-settings.ts';
import { askingProfile, type Caller } from '../protocol/caller.ts';
import type { SettingValues } from '../protocol/setup.ts';
import type { RoleSummary } from '../protocol/status.ts';
import { confinementGaps } from '../protocol/wording/confinement.ts';
import { APP_VERSION } from '../system/paths.ts';
import type { Badges } from './badges.ts';
import type { Ledger } from './calls/ledger.ts';
import type { Cards } from './cards/cards.ts';
import type { Handlers } from './command.ts';
import type { EndpointAddress } from './endpoint/address.ts';
import type { Feature } from './feature.ts';
import type { Halt } from './halt/halt.ts';
import type { PendingStops } from './halt/pending-stops.ts';
import { unreadNotices } from './notices.ts';
import { describeGaps } from './policy/gaps.ts';
import type { PolicyStore } from './policy/policy-store.ts';
import { unsetSafeguards } from './policy/safeguards-view.ts';
import type { OutageMonitor } from './receipts/outage.ts';
import { roleConfinement, type ConfinementUses } from './role-confinement.ts';
import type { Keychain } from './secrets/keychain.ts';
import type { Settings } from './store/settings.ts';
import type { Store } from './store/store.ts';

export interface RoleUses extends ConfinementUses {
  policy: { current: Policy };
  badges: Badges;
  ledger: Ledger;
  halt: Halt;
}

interface StatusUses extends RoleUses {
  policy: PolicyStore;
  cards: Cards;
  settings: Settings<SettingValues>;
  stops: PendingStops;
  outage: OutageMonitor;
  store: Store;
  keychain: Keychain;
  endpoint: EndpointAddress;
}

export function summariseRoles(uses: RoleUses): RoleSummary[] {
  const { policy, badges, ledger, halt } = uses;
  const { current } = policy;
  const holders = Map.groupBy(badges.list(), ({ profile }) => current.roleOf(profile));
  return [...current.roles.values()].map((role) => ({
    name: role.name,
    principal: role.principal,
    approval: role.approval,
    unattended: role.unattended,
    profiles: (holders.get(role) ?? []).map(({ profile }) => profile),
    grants: role.permissions.map(({ toolkit, verbs, owns }) => ({
      toolkit,
      verbs,
      owns: owns !== undefined,
    })),
    perCall: role.perCall?.toFixed(),
    perDay: role.perDay?.toFixed(),
    spentToday: ledger.spent(role.name).toFixed(),
    currency: ledger.currencies(role.name).join(' + ') || current.currencyOf(role),
    paused: halt.isPaused(role.name),
    isSafeguarded: isSafeguarded(current, role),
    ...roleConfinement(role, holders.get(role) ?? [], uses),
  }));
}

export function statusCommands(uses: StatusUses, features: Feature[]) {
  const { halt, policy, cards, settings, stops, outage, store, endpoint } = uses;
  function rolesSeenBy(caller: Caller): RoleSummary[] {
    const asker = askingProfile(caller);
    return summariseRoles(uses).filter(({ profiles }) => !asker || profiles.includes(asker));
  }
  return {
    status(_, caller) {
      // The app notices an outage as it happens, but a command with no app has to try the store to know.
      if (caller.kind === 'cli') outage.probe();
      const asker = askingProfile(caller);
      return {
        version: APP_VERSION,
        running: endpoint.url !== undefined,
        url: endpoint.url,
        halted: halt.current !== undefined,
        halt: halt.current,
        paused: halt.pausedRoles.map((stop) => ({ ...stop, inPolicy: policy.current.roles.has(stop.role) })),
        unsavedStop: stops.problem,
        outage: outage.current,
        notices: asker ? [] : unreadNotices(store),
        waiting: cards.list().length,
        hasPolicy: policy.text !== undefined,
        unsetSafeguards: asker ? [] : unsetSafeguards(policy.current),
        timezone: policy.current.timezone,
        setupDone: settings.values.setup_done,
        roles: rolesSeenBy(caller),
      };
    },
    'secrets.store': async () => ({ store: await uses.keychain.store() }),
    'status.sandbox': () => ({
      mandate: uses.sandboxObstacle('mandate'),
      role: uses.sandboxObstacle('role'),
    }),
    async 'status.gaps'(_, caller) {
      const others = await Promise.all(features.map(async (feature) => feature.gaps?.(caller) ?? []));
      return [
        ...(policy.text === undefined
          ? ['There is no policy yet: calls get receipts, halt and mandates, but no cards.']
          : []),
        ...(policy.edit ? ['policy.yaml has an edit that is not in force.'] : []),
        ...confinementGaps(rolesSeenBy(caller)),
        ...others.flat(),
        ...describeGaps(policy.current),
      ];
    },
  } satisfies Handlers;
}
