import type * as keytar from 'keytar';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { SecretStore } from '../../protocol/secrets.ts';
import type { Environment } from '../../system/paths.ts';

/** The system's keychain, or what stands in for it. */
export interface Keychain {
  /** Which it is. Undefined while it cannot be used. */
  store(): Promise<SecretStore | undefined>;
  /** These three throw a `Refusal` with the code `no_keychain` when it is absent or locked. */
  get(name: string): Promise<string | undefined>;
  set(name: string, secret: string): Promise<void>;
  delete(name: string): Promise<void>;
}

type Keytar = typeof keytar;

const SERVICE = 'countersign';
// A locked keychain waits for its password without end.
const PATIENCE = 15 * SECOND;
const NO_ANSWER = 'it did not answer, and may be locked';

async function loadKeytar(env: Environment): Promise<Keytar> {
  if (process.platform === 'linux' && !env.DBUS_SESSION_BUS_ADDRESS)
    throw new Error('there is no desktop session');
  return ((await import('keytar')) as unknown as { default: Keytar }).default;
}

/** Each data folder has entries of its own, so that a demo never sees the founder's. */
export function systemKeychain(home: string, env: Environment): Keychain & { isAbsent(): Promise<boolean> } {
  const account = (name: string): string => `${name} (${sha256(home).slice(0, 12)})`;

  async function withKeytar<T>(work: (keytar: Keytar) => Promise<T>): Promise<T> {
    const { promise: timeUp, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(new Error(NO_ANSWER)), PATIENCE);
    try {
      return await Promise.race([loadKeytar(env).then(work), timeUp]);
    } catch (error) {
      throw new Refusal('no_keychain', `The system keychain is not available: ${messageOf(error)}.`);
    } finally {
      clearTimeout(timer);
    }
  }

  const read = (name: string) => withKeytar((keytar) => keytar.getPassword(SERVICE, account(name)));
  const findProblem = (): Promise<string | undefined> => read('probe').then(() => undefined, messageOf);
  return {
    store: async () => ((await findProblem()) ? undefined : 'keychain'),
    isAbsent: async () => (await findProblem())?.includes(NO_ANSWER) === false,
    get: async (name) => (await read(name)) ?? undefined,
    set: (name, secret) => withKeytar((keytar) => keytar.setPassword(SERVICE, account(name), secret)),
    delete: async (name) =>
      void (await withKeytar((keytar) => keytar.deletePassword(SERVICE, account(name)))),
  };
}
