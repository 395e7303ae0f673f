import { z } from 'zod';
import type { Verb } from '../../engine/call.ts';
import type { Stop } from './halt/halt.ts';
import { startOfDay } from '../../engine/policy/day.ts';
import type { Policy, Role } from '../../engine/policy/policy.ts';
import { command } from './command.ts';
import type { Caller } from '../protocol/caller.ts';
import type { Core } from './core.ts';
import type { Feature } from './feature.ts';
import { unreadNotices, type Notice } from './notices.ts';
import type { Outage } from './store/outage.ts';
import { APP_VERSION } from '../system/paths.ts';

export interface RoleSummary extends Pick<Role, 'name' | 'principal' | 'approval' | 'unattended'> {
  /** Those with a badge. */
  profiles: string[];
  grants: { toolkit: string; verbs: Verb[]; owns: boolean }[];
  perCall?: string;
  perDay?: string;
  spentToday: string;
  currency: string;
  paused: boolean;
}

export interface Status {
  version: string;
  /** Whether the gate is listening, and where. */
  running: boolean;
  url?: string;
  halted: boolean;
  halt?: Stop;
  /** `inPolicy` is false once the role has been removed; its pause then holds nobody. */
  paused: ({ role: string; inPolicy: boolean } & Stop)[];
  /** Why a halt, pause or revocation is in memory alone, so that a restart would undo it. */
  unsavedStop?: string;
  outage?: Outage;
  notices: Notice[];
  waiting: number;
  hasPolicy: boolean;
  timezone: string;
  setupDone: boolean;
  roles: RoleSummary[];
}

export function summariseRoles({ policy, badges, ledger, clock, halt }: Core): RoleSummary[] {
  const { current } = policy;
  const dayStart = startOfDay(clock.now(), current.timezone);
  const profiles = Map.groupBy(
    badges.list().map(({ profile }) => profile),
    (profile) => current.roleOf(profile),
  );
  return [...current.roles.values()].map((role) => ({
    name: role.name,
    principal: role.principal,
    approval: role.approval,
    unattended: role.unattended,
    profiles: profiles.get(role) ?? [],
    grants: role.grants.map(({ toolkit, verbs, owns }) => ({ toolkit, verbs, owns: owns !== undefined })),
    perCall: role.perCall?.toFixed(),
    perDay: role.perDay?.toFixed(),
    spentToday: ledger.spent(role.name, dayStart).toFixed(),
    currency: ledger.currencies(role.name, dayStart).join(' + ') || current.currencyOf(role),
    paused: halt.isPaused(role.name),
  }));
}

const HOST_TOOLS_THAT_ACT = [
  'terminal',
  'write_file',
  'patch',
  'execute_code',
  'browser_navigate',
  'browser_exec',
];

function uncarded(policy: Policy): string[] {
  const runsFreely = (tool: string): boolean => {
    const rules = policy.rulesNaming(tool);
    if (rules.some((rule) => rule.toolkit)) return rules.some((rule) => rule.verb !== 'ship');
    return (policy.file.unlisted_host_tools ?? 'allow') === 'allow';
  };
  const tools = [
    ...HOST_TOOLS_THAT_ACT.filter(runsFreely),
    ...(runsFreely('mcp__') ? ['every other host or MCP tool that no rule names'] : []),
  ];
  const roles = [...policy.roles.values()]
    .filter((role) => role.approval === 'mandate')
    .map((role) => role.name);
  return [
    ...(tools.length > 0 ? [`These can run without a card: ${tools.join(', ')}.`] : []),
    ...(runsFreely('connectors__')
      ? [
          "Hermes's connectors get a verb from their name. Their looks and drafts run without a card, and no limit counts them unless a rule gives an amount.",
        ]
      : []),
    ...(roles.length > 0 ? [`These roles ship with no card: ${roles.join(', ')}.`] : []),
  ];
}

export function statusCommands(core: Core, features: () => Feature[]) {
  const { halt, policy, cards, settings, stops, outage } = core;
  const ownRole =
    (caller: Caller): ((role: RoleSummary) => boolean) =>
    (role) =>
      caller.kind !== 'badge' || role.profiles.includes(caller.profile);
  return {
    status: command({
      access: 'read',
      input: z.object({}),
      run(_, caller): Status {
        if (caller.kind === 'cli') outage.probe();
        return {
          version: APP_VERSION,
          running: core.url !== undefined,
          url: core.url,
          halted: halt.current !== undefined,
          halt: halt.current,
          paused: halt.pausedRoles.map((stop) => ({
            ...stop,
            inPolicy: policy.current.roles.has(stop.role),
          })),
          unsavedStop: stops.problem,
          outage: outage.current,
          notices: caller.kind === 'badge' ? [] : unreadNotices(core.store),
          waiting: cards.list().length,
          hasPolicy: policy.text !== undefined,
          timezone: policy.current.timezone,
          setupDone: settings.values.setup_done,
          roles: summariseRoles(core).filter(ownRole(caller)),
        };
      },
    }),
    /** What is not covered. Apart from `status` because it reads other programs' files. */
    'status.gaps': command({
      access: 'read',
      input: z.object({}),
      async run(_, caller): Promise<string[]> {
        const others = await Promise.all(features().map(async (feature) => feature.gaps?.(caller) ?? []));
        return [
          ...(policy.text === undefined
            ? ['There is no policy yet: calls get receipts, halt and mandates, but no cards.']
            : []),
          ...(policy.edit ? ['policy.yaml has an edit that is not in force.'] : []),
          ...others.flat(),
          ...uncarded(policy.current),
        ];
      },
    }),
  };
}
