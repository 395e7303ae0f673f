import type * as keytar from 'keytar';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { Environment } from '../../system/paths.ts';

export interface Keychain {
  available(): Promise<boolean>;
  /** These three throw a `Refusal` with the code `no_keychain` when it is absent or locked. */
  get(name: string): Promise<string | undefined>;
  set(name: string, secret: string): Promise<void>;
  delete(name: string): Promise<void>;
}

type Keytar = typeof keytar;

const SERVICE = 'countersign';
// A locked keychain waits for its password without end.
const PATIENCE = 15 * SECOND;

async function loadKeytar(env: Environment): Promise<Keytar> {
  if (process.platform === 'linux' && !env.DBUS_SESSION_BUS_ADDRESS)
    throw new Error('there is no desktop session');
  return ((await import('keytar')) as unknown as { default: Keytar }).default;
}

/** Each data folder has entries of its own, so that a demo never sees the founder's. */
export function systemKeychain(home: string, env: Environment): Keychain {
  const account = (name: string): string => `${name} (${sha256(home).slice(0, 12)})`;

  async function withKeytar<T>(work: (keytar: Keytar) => Promise<T>): Promise<T> {
    const { promise: timeUp, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(new Error('it did not answer, and may be locked')), PATIENCE);
    try {
      return await Promise.race([loadKeytar(env).then(work), timeUp]);
    } catch (error) {
      throw new Refusal('no_keychain', `The system keychain is not available: ${messageOf(error)}.`);
    } finally {
      clearTimeout(timer);
    }
  }

  const read = (name: string) => withKeytar((keytar) => keytar.getPassword(SERVICE, account(name)));
  return {
    available: async () => (await Promise.allSettled([read('probe')]))[0].status === 'fulfilled',
    get: async (name) => (await read(name)) ?? undefined,
    set: (name, secret) => withKeytar((keytar) => keytar.setPassword(SERVICE, account(name), secret)),
    delete: async (name) =>
      void (await withKeytar((keytar) => keytar.deletePassword(SERVICE, account(name)))),
  };
}
