// Reads an overlay's upper layer as a list of changes to the real folder.
import { readdirSync, type Stats } from 'node:fs';
import type { Change } from '../../../../../engine/confinement/grants.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import { entriesOf, kindOf, statOf, targetOf, type Steps } from './files.ts';

export interface Layers {
  /** The real folder. */
  root: string;
  upper: string;
  /** The folder as the command sees it. */
  view: string;
}

export interface Found extends Change {
  /** What is really there, and what the upper layer has in its place. */
  real?: Stats;
  staged?: Stats;
  /** For a new folder that holds nothing else, how many of the changes that follow it lie in it. */
  holds?: number;
  /** The command does not see it, which may only mean that it is newer than the command. */
  isUnseen?: boolean;
}

export interface Scan {
  /** A new folder comes before what is in it, and a deleted one after. */
  changes: Found[];
  unreadable: string[];
}

/** This is how an overlay records that a name was deleted. */
const isWhiteout = (stats: Stats): boolean => stats.isCharacterDevice() && stats.rdev === 0;
const namesIn = (folder: string): string[] | undefined => orUndefined(() => readdirSync(folder));

export const stagedPath = ({ root, upper }: Layers, path: string): string => upper + path.slice(root.length);

interface Exceptions {
  skips: (path: string, staged: Stats) => boolean;
  /** Whether somebody else has changed a real folder, so that nothing in it may be taken as deleted. */
  isTheirs: (folder: string, real: Stats) => boolean;
}

export function* scan(layers: Layers, { skips, isTheirs }: Exceptions): Steps<Scan> {
  const changes: Found[] = [];
  const unreadable: string[] = [];
  let passedOver = 0;

  function* readable(folder: string, shownAs: string): Steps<Map<string, Stats | undefined> | undefined> {
    try {
      return yield* entriesOf(folder);
    } catch {
      return void unreadable.push(shownAs);
    }
  }

  function* deleted(path: string, real: Stats | undefined, isUnseen?: boolean): Steps {
    if (!real) return;
    if (real.isDirectory() && !isTheirs(path, real))
      for (const [name, stats] of (yield* readable(path, path)) ?? [])
        yield* deleted(`${path}/${name}`, stats, isUnseen);
    changes.push({ path, does: 'delete', kind: kindOf(real), real, isUnseen });
  }

  function* compare(path: string, staged: Stats, found: Stats | undefined): Steps {
    const isSkipped = skips(path, staged);
    if (isSkipped || isWhiteout(staged)) passedOver++;
    if (isSkipped) return;
    const isReplaced = isWhiteout(staged) || staged.isDirectory() !== found?.isDirectory();
    if (isReplaced) yield* deleted(path, found);
    if (isWhiteout(staged)) return;
    const real = isReplaced ? undefined : found;
    const change: Found = { path, does: real ? 'overwrite' : 'create', kind: kindOf(staged), real, staged };
    if (change.kind === 'link') change.target = orUndefined(() => targetOf(stagedPath(layers, path)));
    if (change.kind !== 'folder') return void changes.push(change);
    if (real) return yield* walk(path, true);
    const [count, passedBefore] = [changes.push(change), passedOver + unreadable.length];
    yield* walk(path, false);
    if (passedOver + unreadable.length === passedBefore) change.holds = changes.length - count;
  }

  function* walk(folder: string, isReal: boolean): Steps {
    const entries = yield* readable(stagedPath(layers, folder), folder);
    if (!entries) return;
    for (const [name, staged] of entries) {
      const path = `${folder}/${name}`;
      if (staged) yield* compare(path, staged, isReal ? statOf(path) : undefined);
      else unreadable.push(path);
      yield;
    }
    if (!isReal) return;
    // A folder that was removed and made again hides all that it held, and has no whiteouts to show for it.
    const others = namesIn(folder)?.filter((name) => !entries.has(name)) ?? [];
    const seen = others.length > 0 && namesIn(layers.view + folder.slice(layers.root.length));
    for (const name of seen ? new Set(others).difference(new Set(seen)) : [])
      yield* deleted(`${folder}/${name}`, statOf(`${folder}/${name}`), true);
  }

  yield* walk(layers.root, true);
  return { changes, unreadable };
}
