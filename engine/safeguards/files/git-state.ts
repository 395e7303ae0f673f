// Whether git holds a copy of a file.
import { posix } from 'node:path';
import type { Unsaved } from '../../effects/disk.ts';
import { isRepository } from './project.ts';
import type { Survey } from './survey.ts';

/** `unknown` is for what git could not be asked about, and `no git` for a project with no repository. */
export type GitState = Unsaved['state'] | 'saved' | 'unknown' | 'no git';

/** The nearest repository at or above the folder, up to `root`. A submodule or a clone inside the project has its own. */
export function repositoryOf(folder: string, root: string, survey: Survey): string | undefined {
  for (let each = folder; each.length >= root.length; each = posix.dirname(each))
    if (isRepository(each, survey)) return each;
  return undefined;
}

/** `root` is the top of the project that holds the path. */
export function gitStateOf(path: string, root: string, survey: Survey): GitState {
  const repository = repositoryOf(posix.dirname(path), root, survey);
  if (!repository) return 'no git';
  const unsaved = survey.unsavedIn(repository);
  if (!unsaved) return 'unknown';
  // Git lists a folder in place of its files when it tracks none of them.
  for (let each = path; each.length > repository.length; each = posix.dirname(each)) {
    const state = unsaved.get(each);
    if (state) return state;
  }
  return 'saved';
}
