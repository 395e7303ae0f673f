// What may be put to the founder as a rule for programs, whether it is learned or comes from drift.
import { isMetadataService } from '../confinement/addresses.ts';
import { isObeyedByGit, isObeyedByHosts } from '../confinement/obeyed.ts';
import { startsPrograms } from '../confinement/program-files.ts';
import { isGuarded } from '../confinement/writes.ts';
import { isWithin, nameOf } from '../effects/paths.ts';
import type { Machine } from '../protection/machine.ts';
import { isCredentialName, isInStore } from '../safeguards/files/credential-paths.ts';
import { redactText } from '../text/redact.ts';
import { readProgramHost } from './program-rules.ts';
import { isSecretPath } from './secret-paths.ts';

export const looksLikeCredential = (path: string, { disk }: Machine): boolean =>
  isSecretPath(path) || isCredentialName(nameOf(path)) || isInStore(path, disk);

export function mayOfferPath(path: string, workdir: string, machine: Machine): boolean {
  const { disk } = machine;
  if (isWithin(disk.home, path) || looksLikeCredential(path, machine) || redactText(path) !== path)
    return false;
  // A workdir may itself lie in a host's folder.
  const names = (isWithin(path, workdir) ? path.slice(workdir.length) : path).split('/');
  if (names.some((name) => isObeyedByHosts(name, machine))) return false;
  if (nameOf(path) !== '.git' && [path, `${path}/any`].some((each) => isObeyedByGit(each, 'file')))
    return false;
  return !startsPrograms(path, disk) && !isGuarded({ path, does: 'create', kind: 'file' }, machine);
}

export function mayOfferHost(text: string, machine: Machine): boolean {
  const rule = readProgramHost(text);
  if (rule && isMetadataService(rule.host)) return false;
  return (
    rule !== undefined &&
    !text.includes('*') &&
    redactText(text) === text &&
    (rule.port ?? 0) !== machine.port
  );
}
