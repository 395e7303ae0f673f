// Makes a running gateway load the plugin.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../../engine/errors.ts';
import type { Core } from '../../gate/core.ts';
import type { HermesProcess } from '../../protocol/hermes.ts';
import { reloadPlugins } from './control-socket.ts';
import { mayHaveGateway } from './gateways.ts';
import { coverageOfAll, profilesOf } from './govern.ts';
import { hermesRoot, profileAt, type HermesProfile } from './home.ts';
import { lastWordsOf, startDetached } from './run.ts';
import { findHermesProcesses } from './running.ts';

/** A gateway under a service manager first lets its turns finish. */
const RESTART_MS = 240_000;
/** How long the plugin has to report, once the command has ended or the new gateway is up. */
const REPORT_MS = 30_000;
const POLL_MS = 250;
/** What Hermes 0.19 says, on any system with systemd, in place of restarting a gateway that is not a service. */
const NOT_A_SERVICE = 'linger is not enabled';

interface Waiting {
  profile: HermesProfile;
  owner: HermesProfile;
  gateway: HermesProcess;
}

/** Each of the named profiles that a gateway serves without the present plugin. */
async function waitingForGateways(core: Core, names: string[]): Promise<Waiting[]> {
  const chosen = (await coverageOfAll(core)).filter(
    ({ name, restartHelps }) => restartHelps && names.includes(name),
  );
  return chosen.flatMap((profile) =>
    profile.processes.flatMap((gateway) =>
      gateway.gatewayOf && gateway.plugin !== 'current'
        ? [{ profile, gateway, owner: profileAt(hermesRoot(core.env), gateway.gatewayOf) }]
        : [],
    ),
  );
}

/** Does what interrupts nothing. A reload drops the plugin for a moment, so a gateway that has one is left alone. */
export async function reloadGateways(core: Core, names: string[]): Promise<void> {
  for (const { owner, profile, gateway } of await waitingForGateways(core, names)) {
    if (gateway.plugin === 'unreported') await reloadPlugins(owner, profile);
  }
}

/** `waiting` has every profile for which the new gateway must report. */
async function restartGateway(
  core: Core,
  { owner, gateway: old }: Waiting,
  waiting: Waiting[],
): Promise<void> {
  // Without a service manager, this command becomes the gateway and does not end.
  let command = startDetached(core.env, ['gateway', 'restart'], owner);
  let [isBack, isReplacing] = [false, false];
  for (let deadline = Date.now() + RESTART_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const processes = await findHermesProcesses(profilesOf(core));
    const successors = waiting.map(({ profile }) =>
      processes.get(profile.name)?.find(({ gatewayOf, pid }) => gatewayOf === owner.name && pid !== old.pid),
    );
    if (successors.every((successor) => successor?.plugin === 'current')) return;
    isBack = successors.some(Boolean);
    if (command.outcome === 'failed') break;
    if (command.outcome && !isReplacing && command.output().includes(NOT_A_SERVICE)) {
      // Hermes refuses this one if a service is running after all.
      command = startDetached(core.env, ['gateway', 'run', '--replace'], owner);
      isReplacing = true;
    }
    if (isBack || command.outcome) deadline = Math.min(deadline, Date.now() + REPORT_MS);
  }
  const typed = owner.name === 'default' ? 'hermes' : `hermes -p ${owner.name}`;
  throw new Refusal(
    'hermes_failed',
    isBack
      ? `The gateway of ${owner.name} restarted, but has not said that it loaded the plugin. \`${typed} plugins list\` may show why.`
      : `The gateway of ${owner.name} did not restart. Stop it if it still runs, then run \`${typed} gateway run\`. Hermes said: ${lastWordsOf(command.output()) || 'nothing'}`,
  );
}

async function reloadOrRestart(core: Core, names: string[]): Promise<string[]> {
  const helped = (await waitingForGateways(core, names)).map(({ profile }) => profile.name);
  try {
    await reloadGateways(core, names);
    const remaining = Map.groupBy(await waitingForGateways(core, names), ({ gateway }) => gateway.pid);
    for (const waiting of remaining.values()) if (waiting[0]) await restartGateway(core, waiting[0], waiting);
  } finally {
    core.events.changed('hermes', 'status');
  }
  return [...new Set(helped)];
}

let latest: Promise<unknown> = Promise.resolve();

/**
 * Resolves once every gateway that serves one of these profiles has said that it loaded the plugin, with the
 * profiles for which that took a reload or a restart. A second request waits for the first, and finds less to do.
 */
export function loadPluginInGateways(core: Core, names: string[]): Promise<string[]> {
  const loading = latest.then(() => reloadOrRestart(core, names));
  latest = loading.catch(() => undefined);
  return loading;
}

/** For a plan, which is drawn up at once: whether `loadPluginInGateways` could have anything to do. */
export const isGatewayLikelyRunning = (core: Core): boolean => mayHaveGateway(profilesOf(core));
