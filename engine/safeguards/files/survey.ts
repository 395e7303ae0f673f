// What lies under a path, asked of the disk within one budget for the whole call.
import type { Disk, Entry, Located, Unsaved } from '../../effects/disk.ts';
import { childOf, nameOf } from '../../effects/paths.ts';
import { mayMatchName } from '../../effects/wildcards.ts';
import type { ReportContext } from '../context.ts';

export const MOST_COUNTED = 5000;
const BUDGET = { entries: 40_000, perFolder: 15, repositories: 3, texts: 20, comparisons: 500_000 };

interface Found {
  files: string[];
  /** False if there may be more, because a folder could not be listed or a limit was reached. */
  isComplete: boolean;
}

type UnsavedStates = Map<string, Unsaved['state']>;

interface Search {
  /** Wildcards, one of which the name of a file, or of a folder above it, must match. */
  names?: string[];
  skipsFolder?: (name: string) => boolean;
  most?: number;
}

export class Survey {
  readonly #disk: Disk;
  readonly #listed = new Map<string, Entry[] | undefined>();
  readonly #unsaved = new Map<string, UnsavedStates | undefined>();
  readonly #located = new Map<string, Located>();
  readonly #texts = new Map<string, string>();
  #entriesLeft = BUDGET.entries;
  #comparisonsLeft = BUDGET.comparisons;
  #repositoriesLeft = BUDGET.repositories;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  locate(path: string): Located {
    const found = this.#located.get(path) ?? this.#disk.locate(path);
    this.#located.set(path, found);
    return found;
  }

  /** Takes so many comparisons of paths from the budget. */
  affords(comparisons: number): boolean {
    return (this.#comparisonsLeft -= comparisons) >= 0;
  }

  /** Empty for a file that cannot be read, and undefined when the budget is spent. */
  text(path: string): string | undefined {
    if (!this.#texts.has(path) && this.#texts.size < BUDGET.texts)
      this.#texts.set(path, this.#disk.read(path) ?? '');
    return this.#texts.get(path);
  }

  /** Undefined when the disk cannot say, or the budget is spent. */
  list(folder: string): Entry[] | undefined {
    if (this.#entriesLeft <= 0) return undefined;
    if (!this.#listed.has(folder)) this.#listed.set(folder, this.#disk.list(folder));
    const entries = this.#listed.get(folder);
    this.#entriesLeft -= BUDGET.perFolder + (entries?.length ?? 0);
    return entries;
  }

  /** Links count as files, and are not followed. */
  filesUnder(start: string, { names, skipsFolder, most = MOST_COUNTED }: Search = {}): Found {
    const files: string[] = [];
    const pending = [{ folder: start, isSelected: mayMatchName(names, nameOf(start)) }];
    let isComplete = true;
    for (const { folder, isSelected } of pending) {
      const entries = this.list(folder);
      if (!entries) isComplete = false;
      for (const { name, kind } of entries ?? []) {
        const path = childOf(folder, name);
        const matches = isSelected || mayMatchName(names, name);
        if (kind === 'folder' && !skipsFolder?.(name)) pending.push({ folder: path, isSelected: matches });
        if (kind === 'folder' || !matches) continue;
        if (files.length >= most) return { files, isComplete: false };
        files.push(path);
      }
    }
    return { files, isComplete };
  }

  /** By path. Undefined when git cannot say, or the budget is spent. */
  unsavedIn(repository: string): UnsavedStates | undefined {
    if (!this.#unsaved.has(repository) && this.#repositoriesLeft-- > 0) {
      const unsaved = this.#disk.unsavedIn?.(repository);
      // Git may have failed by taking too long, and one call must not wait for that twice.
      if (!unsaved) this.#repositoriesLeft = 0;
      this.#unsaved.set(repository, unsaved && new Map(unsaved.map(({ path, state }) => [path, state])));
    }
    return this.#unsaved.get(repository);
  }
}

const surveys = new WeakMap<ReportContext, Survey>();

/** The one survey of the call that the context belongs to. */
export function surveyOf(context: ReportContext): Survey {
  const survey = surveys.get(context) ?? new Survey(context.machine.disk);
  surveys.set(context, survey);
  return survey;
}
