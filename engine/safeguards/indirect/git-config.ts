// Git's settings, read from its files without running git.
import { posix } from 'node:path';
import type { Disk } from '../../effects/disk.ts';
import { fullPath } from '../../effects/paths.ts';
import { commonGitFolder } from '../git/repository.ts';

/** By name, as `git config --list` prints it: `alias.p`, `branch.Main.remote`. Only a subsection keeps its case. */
export type GitConfig = Map<string, string>;

const MOST_FILES = 12;
const SECTION = /^\s*\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\s*\]/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/** Quotes keep a `#` or a `;` from starting a comment. */
function valueOf(text: string): string {
  let value = '';
  let isQuoted = false;
  for (const [piece, escaped] of text.matchAll(/\\(.)|[^\\"#;]+|./g)) {
    if (piece === '"') isQuoted = !isQuoted;
    else if (!isQuoted && (piece === '#' || piece === ';')) break;
    else value += escaped === undefined ? piece : (ESCAPES[escaped] ?? escaped);
  }
  return value.trim();
}

function* settingsIn(text: string): Generator<[name: string, value: string]> {
  let section = '';
  for (const line of text.replace(/\\\r?\n/g, '').split(/\r?\n/)) {
    const [header = '', name, subsection] = SECTION.exec(line) ?? [];
    if (name) section = name.toLowerCase() + (subsection === undefined ? '' : `.${subsection}`);
    const [, key, value = 'true'] = /^\s*([a-z][\w-]*)\s*(?:=(.*))?/i.exec(line.slice(header.length)) ?? [];
    if (key) yield [`${section}.${key.toLowerCase()}`, valueOf(value)];
  }
}

/** The user's settings, and over them those of the repository at `folder`. Conditional includes are all taken. */
export function readGitConfig(folder: string, disk: Disk): GitConfig {
  const config: GitConfig = new Map();
  let filesLeft = MOST_FILES;
  const include = (path: string): void => {
    for (const [name, value] of settingsIn((filesLeft-- > 0 && disk.read(path)) || '')) {
      if (/^include(?:if\..*)?\.path$/.test(name)) include(fullPath(value, posix.dirname(path), disk));
      else config.set(name, value);
    }
  };
  include(`${disk.home}/.config/git/config`);
  include(`${disk.home}/.gitconfig`);
  const repository = commonGitFolder(folder, disk);
  // The user's includes must not use up the repository's share.
  filesLeft = MOST_FILES;
  if (repository) include(`${repository}/config`);
  return config;
}
