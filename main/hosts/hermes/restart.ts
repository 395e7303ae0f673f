// Makes a running gateway load the plugin.
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { HermesProcess } from '../../protocol/hermes.ts';
import { reloadPlugins } from './gateways.ts';
import { profileAt, type HermesProfile } from './home.ts';
import type { HermesProfiles } from './profiles.ts';
import { lastLinesOf, startDetached } from './run.ts';
import { findHermesProcesses } from './running.ts';

/** A gateway under a service manager first lets its turns finish. */
const RESTART_TIME = 4 * MINUTE;
/** How long the plugin has to report, once the command has ended or the new gateway is up. */
const REPORT_TIME = 30 * SECOND;
const POLL_PAUSE = 250;
/** What Hermes 0.19 says, on any system with systemd, in place of restarting a gateway that is not a service. */
const NOT_A_SERVICE = 'linger is not enabled';

/** A profile that a gateway serves without having loaded the present plugin for it. */
interface StaleGateway {
  profile: HermesProfile;
  /** The profile that the gateway was started in. */
  owner: HermesProfile;
  gateway: HermesProcess;
}

async function staleGateways(hermes: HermesProfiles, names: string[]): Promise<StaleGateway[]> {
  const profiles = (await hermes.coverage(names)).filter(({ restartHelps }) => restartHelps);
  return profiles.flatMap((profile) =>
    profile.processes.flatMap((gateway) =>
      gateway.gatewayOf && gateway.plugin !== 'current'
        ? [{ profile, gateway, owner: profileAt(hermes.root, gateway.gatewayOf) }]
        : [],
    ),
  );
}

/**
 * Asks each gateway that has no plugin to reload, which interrupts nothing, and gives all that were stale before.
 * A gateway with an earlier plugin is left alone, because it would run without any for a moment.
 */
export async function reloadGateways(hermes: HermesProfiles, names: string[]): Promise<StaleGateway[]> {
  const stale = await staleGateways(hermes, names);
  for (const { owner, profile, gateway } of stale)
    if (gateway.plugin === 'unreported') await reloadPlugins(owner, profile);
  return stale;
}

/** Every entry is of the same gateway. Its successor must report for each of their profiles. */
async function restartGateway(hermes: HermesProfiles, stale: StaleGateway[]): Promise<void> {
  if (!stale[0]) return;
  const { owner, gateway: old } = stale[0];
  // Without a service manager, this command becomes the gateway and does not end.
  let command = startDetached(hermes.env, ['gateway', 'restart'], owner);
  let [isBack, isReplacing] = [false, false];
  for (let deadline = Date.now() + RESTART_TIME; Date.now() < deadline; await sleep(POLL_PAUSE)) {
    const processes = await findHermesProcesses(hermes.list());
    const successors = stale.map(({ profile }) =>
      processes.get(profile.name)?.find(({ gatewayOf, pid }) => gatewayOf === owner.name && pid !== old.pid),
    );
    if (successors.every((successor) => successor?.plugin === 'current')) return;
    isBack = successors.some(Boolean);
    if (command.outcome === 'failed') break;
    if (command.outcome && !isReplacing && command.output().includes(NOT_A_SERVICE)) {
      // Hermes refuses this one if a service is running after all.
      command = startDetached(hermes.env, ['gateway', 'run', '--replace'], owner);
      isReplacing = true;
    }
    if (isBack || command.outcome) deadline = Math.min(deadline, Date.now() + REPORT_TIME);
  }
  const typed = owner.name === 'default' ? 'hermes' : `hermes -p ${owner.name}`;
  throw new Refusal(
    'hermes_failed',
    isBack
      ? `The gateway of ${owner.name} restarted, but has not said that it loaded the plugin. \`${typed} plugins list\` may show why.`
      : `The gateway of ${owner.name} did not restart. Stop it if it still runs, then run \`${typed} gateway run\`. Hermes said: ${lastLinesOf(command.output()) || 'nothing'}`,
  );
}

async function reloadOrRestart(hermes: HermesProfiles, names: string[]): Promise<string[]> {
  try {
    const stale = await reloadGateways(hermes, names);
    const remaining = stale.length > 0 ? await staleGateways(hermes, names) : [];
    for (const group of Map.groupBy(remaining, ({ gateway }) => gateway.pid).values())
      await restartGateway(hermes, group);
    return [...new Set(stale.map(({ profile }) => profile.name))];
  } finally {
    hermes.announceChange();
  }
}

let latest: Promise<unknown> = Promise.resolve();

/**
 * Resolves once every gateway that serves one of these profiles has said that it loaded the plugin. It gives the
 * profiles for which that took a reload or a restart. Requests take turns, so that no gateway is restarted twice.
 */
export function loadPluginInGateways(hermes: HermesProfiles, names: string[]): Promise<string[]> {
  const loading = latest.then(() => reloadOrRestart(hermes, names));
  latest = loading.catch(() => undefined);
  return loading;
}
