import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { needs } from '../../../test/support/needs.ts';
import { openService } from '../../../test/support/open-service.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { isolatedEnv, memoryKeychain } from '../../../test/support/service.ts';
import { findProgram } from '../../system/program.ts';
import { beginSecretFiles, secretFiles } from './secret-files.ts';

async function startGate(env, keychain?) {
  const service = await openService({ env, keychain });
  onTestFinished(() => service.close());
  await service.listen();
  return service;
}

it('with no keychain, keeps secrets in private files, seals receipts, and says which', async () => {
  needs('linux');
  const env = isolatedEnv();
  const first = await startGate(env);
  await first.core.keychain.set('token', 'make-believe');
  await expect.poll(() => first.core.receipts.chain.key).toBeDefined();
  await first.founder.invoke('halt', {});
  await first.close();

  const { core, founder } = await startGate(env);
  const { store } = await founder.invoke('secrets.store', {});
  expect([store, await core.keychain.get('token')]).toEqual([
    expect.stringMatching(/file|systemd/),
    'make-believe',
  ]);
  expect(await founder.invoke('receipts.verify', {})).toMatchObject({ ok: true, sealed: 1, sealedIn: store });
  const folder = join(core.home, 'secrets');
  const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
    (path) => statSync(path).mode & 0o77,
  );
  expect(new Set(modes)).toEqual(new Set([0]));
  expect(filesHolding(join(core.home, 'store'), 'make-believe')).toEqual([]);
});

it('does not begin a second set of keys when a start finds the usual keychain out of reach', async () => {
  needs('linux');
  const env = isolatedEnv();
  const atDesk = await startGate(env, memoryKeychain());
  await expect.poll(() => atDesk.core.receipts.chain.key).toBeDefined();
  await atDesk.close();

  const overSsh = await startGate(env);
  expect(await overSsh.founder.invoke('secrets.store', {})).toEqual({});
  await expect(overSsh.core.keychain.set('token', 'x')).rejects.toMatchObject({ code: 'no_keychain' });
  expect(existsSync(join(overSsh.core.home, 'secrets'))).toBe(false);
});

it('has the real systemd-creds encrypt them, so that a copy of the folder reveals nothing', async ({
  skip,
}) => {
  needs('mount');
  if (!findProgram('systemd-creds', process.env)) skip('Needs systemd-creds');
  const home = scratch();
  // The machine's own key is left alone.
  const onMachine = (name) => ({ PATH: process.env.PATH, SYSTEMD_CREDENTIAL_SECRET: join(home, name) });
  await beginSecretFiles(home, onMachine('first'), true);
  const files = secretFiles(home, onMachine('first'));
  await files.set('token', 'make-believe\n');
  expect([await files.store(), await files.get('token'), await files.get('other')]).toEqual([
    'systemd',
    'make-believe\n',
    undefined,
  ]);
  expect(filesHolding(home, 'make-believe')).toEqual([]);
  await expect(secretFiles(home, onMachine('second')).get('token')).rejects.toMatchObject({
    code: 'no_keychain',
  });
});
