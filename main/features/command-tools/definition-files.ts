// Definitions on disk: the founder's own, in the data folder, and those that ship with the app.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { formatProblem } from '../../../engine/text/problem.ts';
import { readDefinition, type Definition } from '../../../engine/tools/definition.ts';
import { LARGEST_DEFINITION, type DefinitionOffer } from '../../protocol/tools.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath, type Environment } from '../../system/paths.ts';
import { findProgram, isProgram } from '../../system/program.ts';
import type { CommandTools } from './command-tools.ts';

type DefinitionFile = { path: string; text: string; definition?: Definition; problems: string[] };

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
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name));
  const files = names.sort().map((name) => readDefinitionFile(join(folder, name)));
  return files.map((file) => {
    const toolkit = file.definition?.toolkit;
    const first = files.find(({ definition }) => definition?.toolkit === toolkit) ?? file;
    if (!toolkit || first === file) return file;
    const problem = `${basename(file.path)}: ${basename(first.path)} already defines the toolkit ${toolkit}.`;
    return { ...file, definition: undefined, problems: [problem] };
  });
}

/** Renames a file so that it is no longer read, without overwriting an earlier copy. Returns its new path. */
function setAside(path: string): string {
  let copy = `${path}.bak`;
  for (let number = 2; existsSync(copy); number++) copy = `${path}.${number}.bak`;
  renameSync(path, copy);
  return copy;
}

export const notInstalled = ({ program }: Definition): string =>
  `The program "${program}" was not found. Install it, or give its absolute path.`;

export type DefinitionFiles = ReturnType<typeof definitionFiles>;

/** The files only propose. What is in force is what the founder accepted, in `tools`. */
export function definitionFiles(folder: string, env: Environment, tools: CommandTools) {
  function offers(): DefinitionOffer[] {
    const own = readFolder(folder).flatMap(({ definition, ...file }): DefinitionOffer[] => {
      if (!definition) return [{ ...file, kind: 'new' }];
      const { toolkit } = definition;
      const accepted = tools.get(toolkit);
      const program = findProgram(definition.program, env);
      const hasMoved = accepted && program && !isProgram(accepted.program);
      if (accepted?.text === file.text && !hasMoved) return [];
      const problems = program ? [] : [notInstalled(definition)];
      return [{ ...file, problems, toolkit, program, kind: accepted ? 'changed' : 'new' }];
    });
    const known = [...tools.toolkits(), ...own.map(({ toolkit }) => toolkit)];
    const bundled = readFolder(bundledPath('policies/tools')).flatMap(({ definition, ...file }) => {
      if (!definition || known.includes(definition.toolkit)) return [];
      const program = findProgram(definition.program, env);
      return program ? { ...file, toolkit: definition.toolkit, program, kind: 'bundled' as const } : [];
    });
    return [...own, ...bundled];
  }

  /** The toolkit's file, or else the place where a new one would go. */
  function fileOf(toolkit: string): { path: string; text?: string } {
    const file = readFolder(folder).find(({ definition }) => definition?.toolkit === toolkit);
    return file ?? { path: join(folder, `${toolkit}.yaml`) };
  }

  /** Makes the toolkit's file hold `text`, or with undefined removes it. What it replaces is set aside. */
  function write(toolkit: string, text: string | undefined): void {
    const file = fileOf(toolkit);
    if (file.text === text) return;
    if (existsSync(file.path)) setAside(file.path);
    if (text === undefined) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(file.path, text);
  }

  /** Sets an offered file aside, and says where. An accepted toolkit that is left without a file gets it back. */
  function discard(path: string): string {
    if (!offers().some((offer) => offer.kind !== 'bundled' && offer.path === path))
      throw new Refusal('not_found', `${path} is not a definition that waits for you.`);
    const keptAs = setAside(path);
    for (const { definition, text } of tools.accepted())
      if (!existsSync(fileOf(definition.toolkit).path)) write(definition.toolkit, text);
    return keptAs;
  }

  return { folder, offers, write, discard };
}
