import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Clock } from '../../main/system/clock.ts';
import { initialise, memoryKeychain } from '../../main/local-gate.ts';
import type { Keychain } from '../../main/gate/secrets/keychain.ts';
import type { Invoke } from '../../main/protocol/client.ts';
import { openService } from './open-service.ts';
import { agentAt } from './agent.ts';
import { scratch } from './scratch.ts';

export { memoryKeychain };

/** A user with nothing of the real one's: own folders, any free port, and an Arcade that refuses connections. */
export function isolatedEnv(folder = scratch()) {
  return {
    PATH: process.env.PATH,
    HOME: folder,
    HERMES_HOME: join(folder, '.hermes'),
    COUNTERSIGN_HOME: join(folder, 'data'),
    COUNTERSIGN_PORT: '0',
    ARCADE_BASE_URL: 'http://127.0.0.1:1',
  };
}

interface Options {
  /** Text, or an object to write as JSON. Absent: an empty policy. */
  policy?: string | object;
  profiles?: string[];
  env?: Record<string, string | undefined>;
  clock?: Clock;
  keychain?: Keychain;
  founderAt?: Parameters<typeof openService>[0]['founderAt'];
}

/** The real service in this process, listening on loopback, until the running test ends. */
export async function startService({
  policy = {},
  profiles = ['default'],
  founderAt = 'desktop',
  ...options
}: Options = {}) {
  const env = { ...isolatedEnv(), ...options.env };
  const badges = await initialise(env, {
    policy: typeof policy === 'string' ? policy : JSON.stringify(policy),
    profiles,
  });
  const settings = { env, founderAt, clock: options.clock, keychain: options.keychain ?? memoryKeychain() };
  let service = await openService(settings);
  let url = await service.listen();
  onTestFinished(() => service.close());
  const invoke: Invoke = (name, input) => service.founder.invoke(name, input);

  return {
    env,
    badges,
    home: service.core.home,
    get url() {
      return url;
    },
    get core() {
      return service.core;
    },
    get service() {
      return service;
    },
    /** As the founder. */
    invoke,
    agent: (profile = profiles[0]!) => agentAt(url, badges[profile]!),
    /** Answers the oldest card. */
    answer: (approve: boolean, note?: string) =>
      invoke('cards.answer', { id: service.core.cards.list()[0]?.id ?? '', approve, note }),
    receipts: async () => (await invoke('receipts.list', { filter: { kind: 'call' }, limit: 1000 })).receipts,
    /** `whileStopped` runs in between. Agents made earlier point at the old port. */
    async restart(whileStopped?: () => unknown) {
      await service.close();
      await whileStopped?.();
      service = await openService(settings);
      url = await service.listen();
    },
  };
}
