// Finds Hermes's running gateways from the records that they keep, and asks them to reload their plugins.
import fs from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { SECOND } from '../../../engine/durations.ts';
import { isObject, parseObject } from '../../../engine/json.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { HermesProfile } from './home.ts';
import { isIdInUse, isRunning, processRecord, type ProcessRecord } from './processes.ts';
import { readProfileFile, readProfileRecord } from './profile-files.ts';

export interface Gateway extends ProcessRecord {
  /** The profile that it was started in. */
  owner: HermesProfile;
  /** The names of the profiles whose agents run in it. */
  serves: string[];
}

const stateRecord = processRecord.extend({
  gateway_state: z.string().optional(),
  served_profiles: z.array(z.string()).catch([]),
});

/** The gateways that a profile's files name. They may not be running, since one that is killed leaves its files. */
function recordedGateways(owner: HermesProfile): Gateway[] {
  const state = readProfileRecord(owner, 'gateway_state.json', stateRecord);
  const records = [
    readProfileRecord(owner, 'gateway.pid', processRecord),
    state?.gateway_state === 'stopped' ? undefined : state,
  ];
  const served = (pid: number): string[] => (state?.pid === pid ? state.served_profiles : []);
  return records.flatMap((each) =>
    each ? { ...each, owner, serves: [owner.name, ...served(each.pid)] } : [],
  );
}

/** A quick check that needs no waiting. It says yes wrongly if another process has taken a gateway's id. */
export const mayHaveGateway = (profiles: HermesProfile[]): boolean =>
  profiles.flatMap(recordedGateways).some(({ pid }) => isIdInUse(pid));

export async function runningGateways(profiles: HermesProfile[]): Promise<Gateway[]> {
  const running: Gateway[] = [];
  for (const gateway of profiles.flatMap(recordedGateways)) {
    if (!running.some(({ pid }) => pid === gateway.pid) && (await isRunning(gateway))) running.push(gateway);
  }
  return running;
}

/** After Hermes 0.19 a gateway has a control socket, which takes one line of JSON and answers with one. */
function socketOf(owner: HermesProfile): string {
  if (process.platform === 'win32')
    return `\\\\.\\pipe\\hermes-gateway-${sha256(fs.realpathSync(owner.home).toLowerCase()).slice(0, 16)}`;
  const usual = join(owner.home, 'gateway.sock');
  // Where that path is too long for a socket, a file beside it names another.
  return fs.existsSync(usual) ? usual : (readProfileFile(owner, 'gateway.sock.path')?.trim() ?? usual);
}

/** Asks the gateway of `owner` to load the plugins of `profile` again. False if it has no socket, or declines. */
export async function reloadPlugins(owner: HermesProfile, profile: HermesProfile): Promise<boolean> {
  const request = { verb: 'reload-plugins', id: 1, protocol: 1, params: { home: profile.home } };
  try {
    const socket = connect({ path: socketOf(owner), signal: AbortSignal.timeout(30 * SECOND) });
    socket.write(`${JSON.stringify(request)}\n`);
    const result = parseObject(await text(socket))?.result;
    return isObject(result) && result.reloaded === true;
  } catch {
    return false;
  }
}
