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

export class Account {
  readonly #parts: AccountParts;
  readonly #settings: Settings<ArcadeSettings>;
  #keychainKey?: string;

  constructor(parts: AccountParts) {
    this.#parts = parts;
    this.#settings = new Settings(parts.store, {
      collection: 'arcade-settings',
      document: 'settings',
      defaults,
    });
  }

  get settings(): ArcadeSettings {
    return this.#settings.values;
  }

  /** With no app running, the environment is that of whoever ran the command, and may point at any server. */
  get usesCallersKey(): boolean {
    return !this.#parts.endpoint.url && Boolean(this.#environmentKey);
  }

  get verifierAddress(): VerifierAddress {
    const { verifier_host, verifier_port, verifier_public_url } = this.settings;
    return { host: verifier_host, port: verifier_port, publicUrl: verifier_public_url ?? undefined };
  }

  configure(changes: Partial<ArcadeSettings>): void {
    this.#settings.set(changes);
    this.#parts.events.changed('arcade', 'status');
  }

  async status(): Promise<KeyStatus> {
    const status = { keychain: await this.#parts.keychain.available(), baseUrl: this.#baseUrl() };
    if (this.#environmentKey) return { ...status, source: 'environment' };
    try {
      return { ...status, source: (await this.#readKeychain()) ? 'keychain' : 'none' };
    } catch (error) {
      return { ...status, source: 'none', problem: messageOf(error) };
    }
  }

  async client(): Promise<ArcadeClient> {
    const key = this.#environmentKey ?? (await this.#readKeychain());
    if (!key) throw new Refusal('no_arcade_key', 'Countersign has no Arcade key.');
    return this.#clientFor(key, this.#baseUrl());
  }

  async setKey(key: string, baseUrl = this.settings.base_url): Promise<void> {
    if (!(await this.#parts.keychain.available())) {
      throw new Refusal(
        'no_keychain',
        'This system has no keychain, and the key is never written to a file. Start Countersign with ARCADE_API_KEY in its environment.',
      );
    }
    // The address is stored too, so that the key is only ever sent where it was checked.
    const checkedAt = this.#parts.env.ARCADE_BASE_URL || baseUrl;
    await this.#clientFor(key, checkedAt).check();
    await this.#parts.keychain.set(KEYCHAIN_ACCOUNT, key);
    this.#keychainKey = key;
    this.configure({ base_url: checkedAt });
  }

  async removeKey(): Promise<void> {
    await this.#parts.keychain.delete(KEYCHAIN_ACCOUNT);
    this.#keychainKey = undefined;
    this.#parts.events.changed('arcade', 'status');
  }

  get #environmentKey(): string | undefined {
    return this.#parts.env.ARCADE_API_KEY?.trim() || undefined;
  }

  #baseUrl(): string {
    // With no app running, a command brings its own environment, which must not steer the keychain's key.
    const mayOverride = this.#parts.endpoint.url || this.#environmentKey;
    return (mayOverride && this.#parts.env.ARCADE_BASE_URL) || this.settings.base_url;
  }

  #clientFor(key: string, baseUrl: string): ArcadeClient {
    if (!/^[\x21-\x7e]+$/.test(key))
      throw new Refusal('invalid_key', 'The Arcade key holds a space or another character that no key has.');
    if (!webAddress.safeParse(baseUrl).success)
      throw new Refusal('invalid_url', `ARCADE_BASE_URL is "${baseUrl}", which is not a web address.`);
    const { timeout_seconds: timeoutSeconds } = this.settings;
    return new ArcadeClient({ key, baseUrl: baseUrl.replace(/\/+$/, ''), timeoutSeconds });
  }

  async #readKeychain(): Promise<string | undefined> {
    const { keychain } = this.#parts;
    if (!this.#keychainKey && (await keychain.available()))
      this.#keychainKey = await keychain.get(KEYCHAIN_ACCOUNT);
    return this.#keychainKey;
  }
}
