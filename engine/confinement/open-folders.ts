// The folders that a command changes directly, on any system: a role's project, and a repository that is allowed.
import { workplaceOf, type ConfinedCall } from './confinement.ts';
import { gitPins, projectPins, repositoryAt, type Pin, type Repository } from './obeyed.ts';
import { isOpenFolder, type WriteRules } from './writes.ts';

export interface OpenFolders {
  folders: string[];
  /** What must stay as it is in them. */
  pins: Pin[];
  repository?: Repository;
}

export function openFoldersOf(confined: ConfinedCall, rules: WriteRules): OpenFolders {
  const { machine, by } = confined;
  const workplace = workplaceOf(confined);
  const none = { folders: [], pins: [] };
  if (!workplace || !isOpenFolder(workplace, machine)) return none;
  const project = by === 'role' ? { folders: [workplace], pins: projectPins(workplace, machine) } : none;
  const repository = repositoryAt(workplace, machine.disk);
  if (!repository || !rules.allowsRepository(repository) || !isOpenFolder(repository.common, machine))
    return project;
  return {
    folders: [...project.folders, repository.common, repository.own],
    pins: [...project.pins, ...gitPins(workplace, repository, machine.disk)],
    repository,
  };
}
