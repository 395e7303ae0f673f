// The tables in policies/ that only the sandbox uses. Each is read when a command first needs it.
import { readRegistryTable, type RegistryTable } from '../../../engine/confinement/registries.ts';
import { readSignIns, type SignIn } from '../../../engine/confinement/sign-ins.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

let registries: RegistryTable | undefined;
let signIns: Map<string, SignIn> | undefined;

export const registryTable = (): RegistryTable =>
  (registries ??= readRegistryTable(readTextFile(bundledPath('policies', 'registries.yaml'))));

export const signInTable = (): Map<string, SignIn> =>
  (signIns ??= readSignIns(readTextFile(bundledPath('policies', 'sign-ins.yaml'))));
