// Effects in plain words. The window uses these too, so nothing here may need Node.
import { isFileUse, UNKNOWN_PART, type FileUse, type PlainEffect } from './plain-effect.ts';

/** The folders that a path is shown relative to. */
interface Viewpoint {
  home: string;
  project?: string;
}

/** A path as the founder would write it: relative inside the project, and with `~` inside the home folder. */
export function shownPath(path: string, { home, project }: Viewpoint): string {
  if (project && path.startsWith(`${project}/`)) return path.slice(project.length + 1);
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** A verb as it opens a sentence about a call: "Copies" for `copy`, and "Writes to" for `write to`. */
export function openingVerb(verb: string): string {
  const [first = '', ...rest] = verb.split(' ');
  const stem = first.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?:s|sh|ch|x)$/, '$&e');
  return [`${capitalised(stem)}s`, ...rest].join(' ');
}

const FILE_VERBS: Record<FileUse['does'], string> = {
  read: 'Reads',
  list: 'Lists',
  send: 'Sends',
  create: 'Creates',
  change: 'Changes',
  delete: 'Deletes',
  enter: 'Works in',
  name: 'May read',
};

/** What the effect is, whatever its hazards are. */
export function sentenceFor(effect: PlainEffect, from: Viewpoint): string {
  if (isFileUse(effect))
    return `${FILE_VERBS[effect.does]} ${effect.descent ? 'files in ' : ''}${shownPath(effect.path, from)}`;
  if (effect.does === 'request') {
    const method = effect.method === UNKNOWN_PART ? '' : `${effect.method} `;
    return `Sends a ${method}request to ${effect.host}`;
  }
  return effect.does === 'run'
    ? `Runs ${[effect.program, ...effect.words].join(' ')}`
    : `Uses ${effect.tool}`;
}
