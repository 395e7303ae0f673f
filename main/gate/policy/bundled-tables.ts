import { readdirSync } from 'node:fs';
import { ProgramTables } from '../../../engine/safeguards/programs/tables.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

let loaded: ProgramTables | undefined;

/** What the files in policies/programs/ say about programs. They are read once, when first needed. */
export function bundledTables(): ProgramTables {
  const folder = bundledPath('policies', 'programs');
  loaded ??= new ProgramTables(readdirSync(folder).map((name) => readTextFile(`${folder}/${name}`)));
  return loaded;
}
