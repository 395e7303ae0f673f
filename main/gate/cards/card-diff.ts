import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonObject } from '../../../engine/json.ts';
import { hostToolName } from '../../../engine/tool-name.ts';
import { textDiff } from '../../system/text-diff.ts';

const LARGEST_FILE = 2 ** 20;

/** What a call's paths are relative to. */
interface Folders {
  home: string;
  cwd?: string;
}

/** The file's text; empty if it does not exist, undefined if that cannot be told. */
function currentText(path: string, { home, cwd }: Folders): string | undefined {
  if (cwd === undefined && !/^[/~]/.test(path)) return undefined;
  try {
    const file = resolve(
      cwd ?? '',
      path.replace(/^~(?=\/)/, () => home),
    );
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return '';
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** What a file write would change, as a unified diff. Nothing is masked. A call on another machine has no `folders`. */
export function fileDiff(tool: string, input: JsonObject, folders: Folders | undefined): string | undefined {
  const { path, content, patch, old_string: oldText, new_string: newText, replace_all: everywhere } = input;
  if (hostToolName(tool) === 'patch' && input.mode === 'patch')
    return typeof patch === 'string' ? patch : undefined;
  if (typeof path !== 'string' || !/(?:^|[_.])(?:write_file|patch)$/i.test(tool)) return undefined;
  const before = folders && currentText(path, folders);
  if (typeof content === 'string') return before === undefined ? undefined : textDiff(path, before, content);
  if (typeof oldText !== 'string' || typeof newText !== 'string') return undefined;
  if (!oldText || !before?.includes(oldText)) return textDiff(path, `${oldText}\n`, `${newText}\n`);
  const after = before[everywhere ? 'replaceAll' : 'replace'](oldText, () => newText);
  return textDiff(path, before, after);
}
