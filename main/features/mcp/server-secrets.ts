import { Refusal } from '../../../engine/errors.ts';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import type { ServerSpec } from '../../protocol/mcp.ts';
import type { Environment } from '../../system/paths.ts';

export type SecretValues = Record<string, string>;
export type ServerSecrets = ReturnType<typeof serverSecrets>;

const accountOf = (server: string, secret: string): string => `mcp/${server}/${secret}`;

/** The servers' secrets: in the gate's secret store, or in the app's environment. */
export function serverSecrets(keychain: Keychain, env: Environment) {
  /** `given` stands in for secrets that are not stored yet. */
  async function read({ name, secrets }: ServerSpec, given: SecretValues): Promise<SecretValues> {
    const values: SecretValues = {};
    for (const secret of secrets) {
      const variable = `COUNTERSIGN_MCP_${name}_${secret}`.toUpperCase().replaceAll('-', '_');
      const value = given[secret] ?? env[variable] ?? (await keychain.get(accountOf(name, secret)));
      const missing = `Its secret ${secret} is not stored, and ${variable} is not set for the app.`;
      if (!value) throw new Refusal('no_secret', missing);
      values[secret] = value;
    }
    return values;
  }

  /** A keychain can keep the founder waiting, so a cancellation or a failure meanwhile puts the old values back. */
  async function store(server: string, values: SecretValues, signal: AbortSignal): Promise<void> {
    const replaced = new Map<string, string | undefined>();
    try {
      for (const [secret, value] of Object.entries(values)) {
        const account = accountOf(server, secret);
        const earlier = await keychain.get(account);
        await keychain.set(account, value);
        replaced.set(account, earlier);
      }
      signal.throwIfAborted();
    } catch (error) {
      for (const [account, value] of replaced)
        await (value ? keychain.set(account, value) : keychain.delete(account));
      throw error;
    }
  }

  async function forget(server: string, secrets: string[]): Promise<void> {
    if (secrets.length === 0 || !(await keychain.store())) return;
    for (const secret of secrets) await keychain.delete(accountOf(server, secret));
  }

  return { read, store, forget };
}
