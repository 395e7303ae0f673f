// Arcade's key, and where it may be sent.
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { VerifierAddress } from '../../../verifier/verifier.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Events } from '../../gate/events.ts';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import { Settings } from '../../gate/store/settings.ts';
import type { Store } from '../../gate/store/store.ts';
import { webAddress, type ArcadeSettings, type KeyStatus } from '../../protocol/arcade.ts';
import type { Environment } from '../../system/paths.ts';
import { ArcadeClient } from './client.ts';

const KEYCHAIN_ACCOUNT = 'arcade-api-key';

const defaults: ArcadeSettings = {
  base_url: 'https://api.arcade.dev',
  timeout_seconds: 60,
  verifier_host: '127.0.0.1',
  verifier_port: 8765,
  verifier_public_url: null,
};

export interface AccountParts {
  store: Store;
  events: Events;
  keychain: Keychain;
  env: Environment;
  endpoint: EndpointAddress;
}

export function arcadeAccount({ store, events, keychain, env, endpoint }: AccountParts) {
  const settings = new Settings(store, { collection: 'arcade-settings', document: 'settings', defaults });
  const environmentKey = (): string | undefined => env.ARCADE_API_KEY?.trim() || undefined;
  let keychainKey: string | undefined;

  function baseUrlInUse(): string {
    // With no app running, a command brings its own environment, which must not steer the keychain's key.
    const mayOverride = endpoint.url || environmentKey();
    return (mayOverride && env.ARCADE_BASE_URL) || settings.values.base_url;
  }

  function clientFor(key: string, baseUrl: string): ArcadeClient {
    if (!/^[\x21-\x7e]+$/.test(key))
      throw new Refusal('invalid_key', 'The Arcade key holds a space or another character that no key has.');
    if (!webAddress.safeParse(baseUrl).success)
      throw new Refusal('invalid_url', `ARCADE_BASE_URL is "${baseUrl}", which is not a web address.`);
    const { timeout_seconds: timeoutSeconds } = settings.values;
    return new ArcadeClient({ key, baseUrl: baseUrl.replace(/\/+$/, ''), timeoutSeconds });
  }

  async function readKeychain(): Promise<string | undefined> {
    if (!keychainKey && (await keychain.store())) keychainKey = await keychain.get(KEYCHAIN_ACCOUNT);
    return keychainKey;
  }

  function configure(changes: Partial<ArcadeSettings>): void {
    settings.set(changes);
    events.changed('arcade', 'status');
  }

  return {
    configure,
    settings: (): ArcadeSettings => settings.values,

    /** With no app running, the environment is that of whoever ran the command, and may point at any server. */
    usesCallersKey: (): boolean => !endpoint.url && Boolean(environmentKey()),

    verifierAddress(): VerifierAddress {
      const { verifier_host, verifier_port, verifier_public_url } = settings.values;
      return { host: verifier_host, port: verifier_port, publicUrl: verifier_public_url ?? undefined };
    },

    async status(): Promise<KeyStatus> {
      const store = await keychain.store();
      const status = { keychain: store !== undefined, store, baseUrl: baseUrlInUse() };
      if (environmentKey()) return { ...status, source: 'environment' };
      try {
        return { ...status, source: (await readKeychain()) ? 'keychain' : 'none' };
      } catch (error) {
        return { ...status, source: 'none', problem: messageOf(error) };
      }
    },

    async client(): Promise<ArcadeClient> {
      const key = environmentKey() ?? (await readKeychain());
      if (!key) throw new Refusal('no_arcade_key', 'Countersign has no Arcade key.');
      return clientFor(key, baseUrlInUse());
    },

    async setKey(key: string, baseUrl = settings.values.base_url): Promise<void> {
      if (!(await keychain.store())) {
        throw new Refusal(
          'no_keychain',
          'The keychain cannot be reached. Unlock it, or start Countersign with ARCADE_API_KEY in its environment.',
        );
      }
      // The address is stored too, so that the key is only ever sent where it was checked.
      const checkedAt = env.ARCADE_BASE_URL || baseUrl;
      await clientFor(key, checkedAt).check();
      await keychain.set(KEYCHAIN_ACCOUNT, key);
      keychainKey = key;
      configure({ base_url: checkedAt });
    },

    async removeKey(): Promise<void> {
      await keychain.delete(KEYCHAIN_ACCOUNT);
      keychainKey = undefined;
      events.changed('arcade', 'status');
    },
  };
}

export type Account = ReturnType<typeof arcadeAccount>;
