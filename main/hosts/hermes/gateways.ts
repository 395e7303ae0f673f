// Finds Hermes's running gateways from the records that they keep.
import { z } from 'zod';
import type { HermesProfile } from './home.ts';
import { isIdInUse, isRunning, processRecord, type ProcessRecord } from './processes.ts';
import { readProfileRecord } from './profile-files.ts';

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
  const servedBy = (pid: number): string[] => [
    owner.name,
    ...(state?.pid === pid ? state.served_profiles : []),
  ];
  return records.flatMap((record) => (record ? { ...record, owner, serves: servedBy(record.pid) } : []));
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
