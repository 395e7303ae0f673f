// Which folders a .gitignore file names. It only guides learning, so it leaves out git's rarer syntax.
import { childOf, isWithin } from '../effects/paths.ts';
import { globMatcher } from './patterns.ts';

/** Undefined when the file says nothing about the folder. */
export type IgnoreFile = (folder: string) => boolean | undefined;

const MOST_LINES = 1000;

/** `text` is that of the .gitignore in `top`. */
export function readIgnoreFile(top: string, text: string): IgnoreFile {
  const patterns = text.split(/\s*\n/, MOST_LINES).flatMap((line) => {
    // `out/*` ignores all that is in the folder, which is as good as the folder.
    const pattern = line
      .trim()
      .replace(/^!/, '')
      .replace(/\/\**$/, '');
    // A bare wildcard begins a list of what is kept, and says nothing about any one folder.
    if (line.startsWith('#') || /^[*/]*$/.test(pattern)) return [];
    const glob = /\/./.test(line.trim()) ? pattern.replace(/^\//, '') : `**/${pattern}`;
    return { matches: globMatcher(glob), ignores: !line.startsWith('!') };
  });
  return (folder) => {
    if (!isWithin(folder, top)) return undefined;
    const below = folder.slice(childOf(top, '').length);
    return patterns.findLast(({ matches }) => matches(below))?.ignores;
  };
}
