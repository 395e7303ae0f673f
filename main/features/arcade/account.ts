// The key, and where it may be sent.
import { z } from 'zod';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { VerifierAddress } from '../../../verifier/verifier.ts';
import type { Core } from '../../gate/core.ts';
import { ArcadeClient } from './client.ts';

const KEYCHAIN_ACCOUNT = 'arcade-api-key';
const HOSTED_URL = 'https://api.arcade.dev';

const webAddress = z.url({
  protocol: /^https?$/,
  error: 'It must be a web address, such as https://example.com',
});

export const baseUrlSchema = webAddress.refine(
  (url) => /^(https:|http:\/\/(127\.0\.0\.1|localhost|\[::1\])([:/]|$))/.test(url),
  'The key is sent there, so it must use https unless it is on this machine',
);

export const settingsSchema = z.strictObject({
  timeout_seconds: z.number().min(1).max(300),
  verifier_host: z.string().regex(/^[\w.:-]+$/, 'It must be a host name or an IP address'),
  verifier_port: z.number().int().min(1).max(65535),
  verifier_public_url: webAddress.nullable(),
});

export type Settings = z.output<typeof settingsSchema>;

const DEFAULTS = {
  base_url: HOSTED_URL,
  timeout_seconds: 60,
  verifier_host: '127.0.0.1',
  verifier_port: 8765,
  verifier_public_url: null,
};

interface KeyStatus {
  source: 'environment' | 'keychain' | 'none';
  keychain: boolean;
  baseUrl: string;
  /** Why the keychain could not be read. */
  problem?: string;
}

type Stored = Settings & { base_url: string };

export class Account {
  readonly #core: Core;
  readonly #stored: Collection<Partial<Stored>>;
  #keychainKey?: string;

  constructor(core: Core) {
    this.#core = core;
    this.#stored = core.store.collection('arcade-settings');
  }

  get settings(): Stored {
    return { ...DEFAULTS, ...this.#stored.get('settings') };
  }

  get verifierAddress(): VerifierAddress {
    const { verifier_host, verifier_port, verifier_public_url } = this.settings;
    return { host: verifier_host, port: verifier_port, publicUrl: verifier_public_url ?? undefined };
  }

  configure(changes: Partial<Stored>): void {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    this.#stored.set('settings', { ...this.#stored.get('settings'), ...Object.fromEntries(given) });
    this.#core.events.changed('arcade', 'status');
  }

  async status(): Promise<KeyStatus> {
    const status = { keychain: await this.#core.keychain.available(), baseUrl: this.#baseUrl() };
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
    if (!(await this.#core.keychain.available())) {
      throw new Refusal(
        'no_keychain',
        'This system has no keychain, and the key is never written to a file. Start Countersign with ARCADE_API_KEY in its environment.',
      );
    }
    // Kept with the key, so that it only ever goes where it was checked.
    const checkedAt = this.#core.env.ARCADE_BASE_URL || baseUrl;
    await this.#clientFor(key, checkedAt).check();
    await this.#core.keychain.set(KEYCHAIN_ACCOUNT, key);
    this.#keychainKey = key;
    this.configure({ base_url: checkedAt });
  }

  async removeKey(): Promise<void> {
    await this.#core.keychain.delete(KEYCHAIN_ACCOUNT);
    this.#keychainKey = undefined;
    this.#core.events.changed('arcade', 'status');
  }

  get #environmentKey(): string | undefined {
    return this.#core.env.ARCADE_API_KEY?.trim() || undefined;
  }

  #baseUrl(): string {
    // With no app running, a command brings its own environment, which must not steer the keychain's key.
    const mayOverride = this.#core.url || this.#environmentKey;
    return (mayOverride && this.#core.env.ARCADE_BASE_URL) || this.settings.base_url;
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
    const { keychain } = this.#core;
    if (!this.#keychainKey && (await keychain.available()))
      this.#keychainKey = await keychain.get(KEYCHAIN_ACCOUNT);
    return this.#keychainKey;
  }
}
