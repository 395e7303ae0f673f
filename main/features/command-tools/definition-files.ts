// Definitions on disk: the founder's own, in the data folder, and those that ship with the app.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatProblem } from '../../../engine/document.ts';
import { messageOf } from '../../../engine/errors.ts';
import { readDefinition, type Definition } from '../../../engine/tools/definition.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

export const LARGEST_DEFINITION = 512 * 1024;

export interface DefinitionFile {
  path: string;
  text: string;
  definition?: Definition;
  problems: string[];
}

export const toolsFolder = (home: string): string => join(home, 'tools');

function readDefinitionFile(path: string): DefinitionFile {
  try {
    if (statSync(path).size > LARGEST_DEFINITION) throw new Error(`${path} is over 512 KiB.`);
    const text = readTextFile(path);
    const reading = readDefinition(text);
    return reading.ok
      ? { path, text, definition: reading.definition, problems: [] }
      : { path, text, problems: reading.problems.map((problem) => formatProblem(basename(path), problem)) };
  } catch (error) {
    return { path, text: '', problems: [messageOf(error)] };
  }
}

function readFolder(folder: string): DefinitionFile[] {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name))
    : [];
  const files = names.sort().map((name) => readDefinitionFile(join(folder, name)));
  return files.map((file) => {
    const toolkit = file.definition?.toolkit;
    const first = files.find(({ definition }) => definition?.toolkit === toolkit) ?? file;
    if (!toolkit || first === file) return file;
    const problem = `${basename(file.path)}: ${basename(first.path)} already defines the toolkit ${toolkit}.`;
    return { ...file, definition: undefined, problems: [problem] };
  });
}

export const ownDefinitions = (home: string): DefinitionFile[] => readFolder(toolsFolder(home));
export const bundledDefinitions = (): DefinitionFile[] => readFolder(bundledPath('policies/tools'));

const usualPath = (home: string, toolkit: string): string => join(toolsFolder(home), `${toolkit}.yaml`);

const fileOf = (home: string, toolkit: string): DefinitionFile | undefined =>
  ownDefinitions(home).find(({ definition }) => definition?.toolkit === toolkit);

/** Renames a file so that it is no longer read, without overwriting an earlier copy. Returns its new path. */
export function setAside(path: string): string {
  let copy = `${path}.bak`;
  for (let number = 2; existsSync(copy); number++) copy = `${path}.${number}.bak`;
  renameSync(path, copy);
  return copy;
}

/** Makes the folder agree with what was accepted (with undefined, nothing). What it replaces is set aside. */
export function mirrorDefinition(home: string, toolkit: string, text: string | undefined): void {
  const file = fileOf(home, toolkit);
  if (file?.text === text) return;
  const path = file?.path ?? usualPath(home, toolkit);
  if (existsSync(path)) setAside(path);
  if (text === undefined) return;
  mkdirSync(toolsFolder(home), { recursive: true });
  writeFileSync(path, text);
}

/** Gives an accepted toolkit its file back, if it has none and that would displace no other. */
export function restoreDefinition(home: string, toolkit: string, text: string): void {
  if (!fileOf(home, toolkit) && !existsSync(usualPath(home, toolkit))) mirrorDefinition(home, toolkit, text);
}
