// Gathers the effects of the strict walk, which ends at the first thing that it cannot be sure of.
import type { Disk } from '../disk.ts';
import { MAY_SPLIT, UNKNOWN, UNKNOWN_EXPANSION, type Descent, type FileEffect } from '../effects.ts';
import { FollowingRecorder, type Invocation } from '../invocation.ts';
import type { Intent } from '../recorder.ts';
import { checkInput } from './input.ts';
import { checkUnknownWords, WRAPS } from './unknown-words.ts';
import { found, isKnown, isNumeric, listingIn, mayForge, NUMBER } from './stand-ins.ts';
import { isInherited, StrictVariables } from './variables.ts';

/** Its message says why, as words that follow "it". */
export class Unanalysable extends Error {}

/** What one `find` may name. */
export interface Listing {
  roots: string[];
  folder: string;
  descent: Descent;
  /** The names end in zero bytes, so only `xargs -0` can tell them apart. */
  endsInZeros?: boolean;
}

export const NOT_TEXT = 'holds a character that is not text';

function refusingForgeries(disk: Disk): Disk {
  const list: Disk['list'] = (folder) => {
    const entries = disk.list(folder);
    if (entries?.some(({ name }) => mayForge(name))) throw new Unanalysable(NOT_TEXT);
    return entries;
  };
  return { ...disk, list };
}

export class StrictRecorder extends FollowingRecorder {
  override readonly isStrict = true;
  override readonly variables: StrictVariables;
  private readonly listings: Listing[] = [];

  constructor(disk: Disk, folders: string[]) {
    super({ disk: refusingForgeries(disk), folders });
    this.variables = new StrictVariables(disk.home);
  }

  override cannotAnalyse(reason: string): never {
    throw new Unanalysable(reason);
  }

  override notLiteral(): void {}

  override lookUp(variable: string): ReturnType<StrictVariables['lookUp']> {
    // A `cd` that fails leaves OLDPWD as it was.
    if (variable === 'OLDPWD' || isInherited(this.variables.possible(variable)))
      this.cannotAnalyse('expands a variable that it may not have set');
    return this.variables.lookUp(variable);
  }

  /** What a file will hold is never sure, because the command that writes it may fail. */
  override wrote(): void {}

  /** The result is a number if every variable in it holds one. Bash would evaluate any other text. */
  override arithmetic(text: string): string {
    const values = [...text.matchAll(/[a-z_]\w*/gi)].flatMap(([name]) => this.variables.possible(name));
    if (!values.every(({ items }) => isNumeric(items.join(' ')))) this.cannotAnalyse(UNKNOWN_EXPANSION);
    // A negative number would be taken for an option.
    return text.includes('-') ? UNKNOWN : NUMBER;
  }

  /** Returns the stand-in for the listing's names. */
  addListing(listing: Listing): string {
    return found(this.listings.push(listing) - 1);
  }

  listingOf(word: string): Listing | undefined {
    return this.listings[listingIn(word) ?? -1];
  }

  override file(intent: Intent, path: string, folder: string, descent?: Descent): FileEffect | undefined {
    if (isKnown(path)) return super.file(intent, path, folder, descent);
    // Whether a program may be handed such a word is decided in `follow`.
    if (intent === 'name') return undefined;
    const listing = this.listingOf(path);
    if (listing?.folder !== folder || listing.endsInZeros || (intent !== 'read' && intent !== 'list'))
      this.cannotAnalyse('has a path that is only known when it runs');
    const reach = { ...listing.descent };
    // A program that descends takes in all of a folder that was found, and its own folder if nothing was.
    if (descent) Object.assign(reach, { names: undefined }, descent.followsLinks && { followsLinks: true });
    if (descent && path.includes(MAY_SPLIT)) super.file(intent, '.', folder, descent);
    for (const root of listing.roots) {
      const effect = super.file(intent, root, folder, reach);
      if (effect) effect.isFound = true;
    }
    return undefined;
  }

  follow(invocation: Invocation): void {
    const { run } = invocation;
    checkUnknownWords(invocation);
    checkInput(invocation);
    // A wrapper passes its variables on, so the rule for its command lists them.
    if (WRAPS.has(run.program) && run.judgedBy === 'options') run.judgedBy = 'effects';
  }
}
