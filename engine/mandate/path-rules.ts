import { absolute, foldName, isWithin, tidy } from '../effects/paths.ts';
import { globMatcher, type Matcher } from './patterns.ts';
import { partsToSpell } from './secret-paths.ts';

/** What a mandate's paths are measured from. */
export interface PathBase {
  /** Absolute, with links resolved. */
  workdir: string;
  home: string;
  foldsCase: boolean;
}

const fold = (text: string, { foldsCase }: PathBase): string => (foldsCase ? foldName(text) : text);

/** A place is a path as rules spell it: relative inside the workdir, `.` for the workdir itself, and absolute outside. */
export function placeOf(path: string, base: PathBase): string {
  if (!isWithin(fold(path, base), fold(base.workdir, base))) return path;
  return path.split('/').slice(base.workdir.replace(/\/$/, '').split('/').length).join('/') || '.';
}

export const isOutside = (place: string): boolean => place.startsWith('/');

export function folderOf(place: string): string {
  const slash = place.lastIndexOf('/');
  return slash < 0 ? '.' : place.slice(0, slash) || '/';
}

export function inFolder(folder: string, name: string): string {
  return folder === '.' ? name : `${folder.replace(/\/$/, '')}/${name}`;
}

/** A rule's text in the form of `placeOf`, so that a whole path inside the workdir matches too. */
export function placeOfRule(text: string, base: PathBase): string {
  const expanded = text.replace(/^~(?=\/|$)/, () => base.home);
  return placeOf(tidy(absolute(expanded, base.workdir)), base);
}

interface PathRule {
  text: string;
  parts: string[];
  matches: Matcher;
  /** One matcher for each folder on the way to what the rule names. */
  folders: Matcher[];
}

/** The rules of one family. */
export class PathRules {
  readonly isEmpty: boolean;
  private readonly rules: PathRule[];
  private readonly base: PathBase;
  private readonly changes: boolean;

  constructor(texts: string[], base: PathBase, changes: boolean) {
    this.base = base;
    this.changes = changes;
    this.isEmpty = texts.length === 0;
    this.rules = texts.map((written) => {
      const text = fold(placeOfRule(written, base), base);
      const parts = text.split('/');
      const folders = parts.slice(1, 64).map((_, index) => globMatcher(parts.slice(0, index + 1).join('/')));
      return { text, parts, matches: globMatcher(text), folders };
    });
  }

  /** Whether some rule fits the place, and spells out each part of it that a wildcard may not stand for. */
  private some(place: string, fits: (rule: PathRule, place: string) => boolean): boolean {
    const folded = fold(place, this.base);
    let spelled: string[] | undefined;
    return this.rules.some((rule) => {
      if (isOutside(rule.text) !== isOutside(place) || !fits(rule, folded)) return false;
      spelled ??= partsToSpell(folded, this.changes);
      return spelled.every((part) =>
        rule.parts.some((own) => own === part || (!own.includes('*') && globMatcher(own)(part))),
      );
    });
  }

  covers(place: string): boolean {
    return this.some(
      place,
      (rule, path) => rule.matches(path) || (rule.text.endsWith('/**') && rule.matches(`${path}/`)),
    );
  }

  /** Whether everything under a folder is covered. */
  coversTree(place: string): boolean {
    return this.some(
      place,
      (rule, path) => rule.text.endsWith('**') && rule.matches(inFolder(path, '\0/\0')),
    );
  }

  names(place: string): boolean {
    return this.some(place, (rule, path) => rule.text === path);
  }

  /** Whether a folder is on the way to something that a rule names. */
  leadsThrough(place: string): boolean {
    return this.some(place, (rule, path) => path === '.' || rule.folders.some((matches) => matches(path)));
  }
}
