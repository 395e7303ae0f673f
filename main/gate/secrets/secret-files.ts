// Secrets as files in the data folder, for a machine with no keychain. Self-protection and the sandbox keep agents out.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { replaceFile } from '../../system/files.ts';
import { filesIn, type Environment } from '../../system/paths.ts';
import type { Keychain } from './keychain.ts';

/** While this file is in the folder, the others are encrypted. */
const MARKER = 'systemd-creds';
const PATIENCE = 15 * SECOND;

function systemdCreds(action: 'encrypt' | 'decrypt', name: string, text: string, env: Environment) {
  // The machine's key is root's. Since version 256, systemd encrypts for other users too.
  const scope = process.getuid?.() === 0 ? [] : ['--user'];
  // By default the TPM's key is tied to the state of Secure Boot, which a firmware update changes.
  const binding = action === 'encrypt' ? ['--tpm2-pcrs='] : [];
  const args = [...scope, ...binding, `--name=${name}`, action, '-', '-'];
  return new Promise<string>((resolve, reject) => {
    const child = execFile('systemd-creds', args, { env, timeout: PATIENCE }, (error, output, problem) =>
      error ? reject(new Error(problem.trim() || error.message)) : resolve(output),
    );
    child.stdin?.on('error', () => undefined).end(text);
  });
}

async function canEncrypt(env: Environment): Promise<boolean> {
  const encrypted = systemdCreds('encrypt', 'trial', 'trial', env);
  const decrypted = encrypted.then((text) => systemdCreds('decrypt', 'trial', text, env));
  return (await decrypted.catch(() => undefined)) === 'trial';
}

export const hasSecretFiles = (home: string): boolean => existsSync(filesIn(home).secrets);

/** From now on, this data folder keeps its secrets in files. */
export async function beginSecretFiles(
  home: string,
  env: Environment,
  isRunBySystemd = existsSync('/run/systemd/system'),
): Promise<void> {
  const { secrets: folder } = filesIn(home);
  if (isRunBySystemd && (await canEncrypt(env))) replaceFile(join(folder, MARKER), '');
  else mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export function secretFiles(home: string, env: Environment): Keychain {
  const { secrets: folder } = filesIn(home);
  const isEncrypted = existsSync(join(folder, MARKER));

  async function withFile<T>(name: string, work: (path: string, id: string) => T | Promise<T>): Promise<T> {
    const id = sha256(name).slice(0, 32);
    try {
      return await work(join(folder, id), id);
    } catch (error) {
      throw new Refusal('no_keychain', `The secrets in ${folder} cannot be used: ${messageOf(error)}`);
    }
  }

  return {
    store: async () => (isEncrypted ? 'systemd' : 'file'),
    get: (name) =>
      withFile(name, (path, id) => {
        const text = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
        return text !== undefined && isEncrypted ? systemdCreds('decrypt', id, text, env) : text;
      }),
    set: (name, secret) =>
      withFile(name, async (path, id) =>
        replaceFile(path, isEncrypted ? await systemdCreds('encrypt', id, secret, env) : secret),
      ),
    delete: (name) => withFile(name, (path) => rmSync(path, { force: true })),
  };
}
