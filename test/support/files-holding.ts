import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files under `folder` whose bytes hold `text`. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(text));
}
