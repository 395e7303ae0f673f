// The ways in which a client opens this machine's gate in its own process.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DemoGate } from './clients/launcher.ts';
import { runArcadeTool } from './features/arcade/access.ts';
import { hasHeldStore } from './gate/backup/damage.ts';
import type { Keychain } from './gate/secrets/keychain.ts';
import { openLocked, openService, Service } from './gate/service.ts';
import { tryLock } from './gate/store/lock.ts';
import { drawingOnReserve } from './gate/store/reserve.ts';
import { dataFolder, filesIn, type Environment } from './system/paths.ts';

export { initialise } from './gate/initialise.ts';
export { openService };

/** These store nothing while there is no policy, or nothing to back up. */
const STORES_NOTHING = /^(?:arcade\.connect|jw3\.status)$/;
/** Every page is checked before these. Any other command finds damage only by running into it. */
const VOUCHES_FOR_STORE = /^(?:receipts\.verify|backup\.list)$/;

const openBlank = (env: Environment): Service => new Service({ env, inMemory: true }, () => undefined);

/** Its data folder is one that does not exist, so that it cannot act on the files of the real one. */
export const openWithoutStore = (env: Environment): Service =>
  openBlank({ ...env, COUNTERSIGN_HOME: join(dataFolder(env), 'none') });

export async function openStore(env: Environment, command: string): Promise<Service | undefined> {
  const home = dataFolder(env);
  if (!existsSync(filesIn(home).store) && !hasHeldStore(home)) {
    // Looking at a data folder must not fill it, or `init` would refuse it afterwards.
    const blank = openBlank(env);
    if (blank.commandNamed(command).access === 'read' || STORES_NOTHING.test(command)) return blank;
    await blank.close();
  }
  const unlock = drawingOnReserve(home, () => tryLock(home));
  return unlock && openLocked({ env }, unlock, VOUCHES_FOR_STORE.test(command) ? 'pages' : 'opening');
}

export function memoryKeychain(secrets = new Map<string, string>()): Keychain {
  return {
    available: async () => true,
    get: async (name) => secrets.get(name),
    set: async (name, secret) => void secrets.set(name, secret),
    delete: async (name) => void secrets.delete(name),
  };
}

export async function openDemoGate(env: Environment): Promise<DemoGate> {
  const service = await openService({ env, keychain: memoryKeychain() });
  return {
    connect: (device) => service.connect(device),
    listen: () => service.listen(),
    close: () => service.close(),
    runArcadeTool: (order) => runArcadeTool(service.core, order),
    async askAs(profile, name, input) {
      const request = await service.request(name, input, { kind: 'badge', profile });
      if (request.state === 'waiting') await service.core.requests.outcomeOf(request.cardId);
    },
  };
}
