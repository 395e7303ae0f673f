// Definitions on disk: the founder's own, in the data folder, and those that ship with the app.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatProblem } from '../../engine/document.ts';
import { messageOf } from '../../engine/errors.ts';
import { readDefinition, type Definition } from '../../engine/tools/definition.ts';
import { readTextFile } from '../service/files.ts';
import { bundledPath } from '../service/places.ts';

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

/** Makes the folder agree with what was accepted (with undefined, nothing). What it replaces is kept as `.bak`. */
export function mirrorDefinition(home: string, toolkit: string, text: string | undefined): void {
  const file = ownDefinitions(home).find(({ definition }) => definition?.toolkit === toolkit);
  if (file?.text === text) return;
  const path = file?.path ?? join(toolsFolder(home), `${toolkit}.yaml`);
  if (existsSync(path)) renameSync(path, `${path}.bak`);
  if (text === undefined) return;
  mkdirSync(toolsFolder(home), { recursive: true });
  writeFileSync(path, text);
}
