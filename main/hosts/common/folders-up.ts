import { dirname, isAbsolute } from 'node:path';

/** A folder and each one above it, which is where hosts look for a project's settings. */
export function foldersUp(folder: string): string[] {
  if (!isAbsolute(folder)) return [];
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}
