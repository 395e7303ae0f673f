// Stands in for an overlay where there can be none. The entries that may change are copied into a new folder, and each
// of the others is mounted there read-only.
import type { Stats } from 'node:fs';
import type { WriteRules } from '../../../../../engine/confinement/writes.ts';
import { entriesOf, makeFolder, put, targetOf, type Steps } from './files.ts';
import { stagedPath, type Layers } from './scan.ts';

const MOST_BYTES = 2 ** 28;
/** What an entry counts for at least, so that many small ones reach the limit too. */
const LEAST_BYTES = 2 ** 15;

export function* copyFolder(
  layers: Layers,
  rules: WriteRules,
): Steps<{ copied: Map<string, Stats>; others: string[] }> {
  let bytesLeft = MOST_BYTES;

  /** The entry and all under it, or undefined if that is too much or cannot all be copied. */
  function* treeOf(top: string, stats: Stats): Steps<Map<string, Stats> | undefined> {
    const tree = new Map([[top, stats]]);
    let bytes = 0;
    for (const [path, each] of tree) {
      bytes += Math.max(each.size, LEAST_BYTES);
      if (bytes > bytesLeft || !(each.isFile() || each.isDirectory() || each.isSymbolicLink()))
        return undefined;
      for (const [name, inside] of each.isDirectory() ? yield* entriesOf(path) : []) {
        if (!inside) return undefined;
        tree.set(`${path}/${name}`, inside);
      }
    }
    bytesLeft -= bytes;
    return tree;
  }

  const copied = new Map<string, Stats>();
  const others: string[] = [];
  for (const [name, stats] of yield* entriesOf(layers.root)) {
    const top = `${layers.root}/${name}`;
    if (!stats) continue;
    const mayChange =
      rules.isGranted(top) ||
      (rules.isGranted(layers.root) && !name.startsWith('.')) ||
      (stats.isFile() && rules.mayReach(top));
    // Nothing can be mounted as a link, so each is copied.
    const tree = stats.isSymbolicLink() ? new Map([[top, stats]]) : mayChange && (yield* treeOf(top, stats));
    if (!tree) others.push(top);
    for (const [path, each] of tree || []) {
      copied.set(path, each);
      const copy = stagedPath(layers, path);
      if (each.isDirectory()) makeFolder(copy, each.mode);
      else yield* put(each.isFile() ? { file: path } : { target: targetOf(path) }, copy);
    }
  }
  return { copied, others };
}
