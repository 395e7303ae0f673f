// The ways in which a client opens this machine's gate in its own process.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from './assemble.ts';
import type { DemoGate } from './clients/launcher.ts';
import { hasHeldStore } from './gate/backup/damage.ts';
import { setUpEmptyFolder, type FirstSetup } from './gate/initialise.ts';
import type { Keychain } from './gate/secrets/keychain.ts';
import { openLocked, openWhenFree, Service, type ServiceOptions } from './gate/service.ts';
import { tryLock } from './gate/store/lock.ts';
import { drawingOnReserve } from './gate/store/reserve.ts';
import { declarationOf } from './protocol/commands.ts';
import { onlyReads } from './protocol/declaration.ts';
import { dataFolder, filesIn, type Environment } from './system/paths.ts';

const PARTS: Pick<ServiceOptions, 'assemble' | 'runSlashCommand'> = {
  assemble,
  runSlashCommand: async (...given) => (await import('./clients/cli/slash.ts')).runSlashCommand(...given),
};

export const openService = (options: Pick<ServiceOptions, 'env' | 'clock' | 'keychain'>): Promise<Service> =>
  openWhenFree({ ...options, ...PARTS });

export const initialise = (env: Environment, setup: FirstSetup): Promise<Record<string, string>> =>
  setUpEmptyFolder(env, setup, openService);

/** These put nothing into a new store, so they must not make one. */
const STORES_NOTHING = /^(?:arcade\.connect|jw3\.status|backup\.upload|devices\.pair|phone\.offer)$/;
/** Every page is checked before these. Any other command finds damage only by running into it. */
const VOUCHES_FOR_STORE = /^(?:receipts\.verify|backup\.list)$/;

const openBlank = (env: Environment): Service =>
  new Service({ ...PARTS, env, inMemory: true }, () => undefined);

/** Its data folder is one that does not exist, so that it cannot act on the files of the real one. */
export const openWithoutStore = (env: Environment): Service =>
  openBlank({ ...env, COUNTERSIGN_HOME: join(dataFolder(env), 'none') });

export async function openStore(env: Environment, command: string): Promise<Service | undefined> {
  const home = dataFolder(env);
  const declared = declarationOf(command);
  const storesNothing = !declared || onlyReads(declared) || STORES_NOTHING.test(command);
  // Looking at a data folder must not fill it, or `init` would refuse it afterwards.
  if (storesNothing && !existsSync(filesIn(home).store) && !hasHeldStore(home)) return openBlank(env);
  const unlock = drawingOnReserve(home, () => tryLock(home));
  return (
    unlock && openLocked({ ...PARTS, env }, unlock, VOUCHES_FOR_STORE.test(command) ? 'pages' : 'opening')
  );
}

export function memoryKeychain(secrets = new Map<string, string>()): Keychain {
  return {
    store: async () => 'keychain',
    get: async (name) => secrets.get(name),
    set: async (name, secret) => void secrets.set(name, secret),
    delete: async (name) => void secrets.delete(name),
  };
}

export async function openDemoGate(env: Environment): Promise<DemoGate> {
  let assembly: ReturnType<typeof assemble>;
  const service = await openWhenFree({
    ...PARTS,
    env,
    keychain: memoryKeychain(),
    assemble: (core, owner) => (assembly = assemble(core, owner)),
  });
  return {
    secrets: service.secrets,
    connect: (device) => service.connect(device),
    listen: () => service.listen(),
    close: () => service.close(),
    runArcadeTool: (order) => assembly.arcade.run(order),
    async askAs(profile, name, input) {
      const request = await service.request(name, input, { kind: 'badge', profile });
      if (request.state === 'waiting') await service.core.requests.outcomeOf(request.cardId);
    },
  };
}
