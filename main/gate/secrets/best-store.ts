import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Environment } from '../../system/paths.ts';
import { systemKeychain, type Keychain } from './keychain.ts';
import { beginSecretFiles, hasSecretFiles, secretFiles } from './secret-files.ts';

/**
 * The keychain or, on a machine that has none, files. A data folder stays with the store that it first used: with two,
 * a start over SSH would put a second set of keys beside those in the keychain. `mayChoose` is false from then on,
 * and for a command that runs with no app.
 */
export function bestSecretStore(home: string, env: Environment, mayChoose: () => boolean): Keychain {
  const keychain = systemKeychain(home, env);
  let choosing: Promise<void> | undefined;

  async function choose(): Promise<void> {
    try {
      if (await keychain.isAbsent()) await beginSecretFiles(home, env);
    } catch (error) {
      choosing = undefined;
      throw new Refusal('no_keychain', `No place for secrets can be made in ${home}: ${messageOf(error)}.`);
    }
  }

  async function chosen(): Promise<Keychain> {
    if (!hasSecretFiles(home) && mayChoose()) await (choosing ??= choose());
    return hasSecretFiles(home) ? secretFiles(home, env) : keychain;
  }

  return {
    store: async () => (await chosen().catch(() => undefined))?.store(),
    get: async (name) => (await chosen()).get(name),
    set: async (name, secret) => (await chosen()).set(name, secret),
    delete: async (name) => (await chosen()).delete(name),
  };
}
