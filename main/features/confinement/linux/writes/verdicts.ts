// Judges the changes of one command together, since a move is two of them and a budget covers all.
import type { SandboxRefusal } from '../../../../../engine/confinement/refusals.ts';
import type { Verdict, WriteRules } from '../../../../../engine/confinement/writes.ts';
import { isWithin } from '../../../../../engine/effects/paths.ts';
import type { RunState } from '../../../../../engine/mandate/run.ts';
import { haveSameBytes, type Steps } from './files.ts';
import { stagedPath, type Found, type Layers } from './scan.ts';

export type Verdicts = Map<Found, Verdict>;

/** Each refusal is recorded as drift. */
const MOST_REFUSALS = 50;
const MOST_COMPARED = 4;

/** For each file whose contents are now under another name, the change that put them there. */
function* findMoves(changes: Found[], layers: Layers, rules: WriteRules): Steps<Map<Found, Found>> {
  const moves = new Map<Found, Found>();
  const written = changes.filter(({ kind, staged, isTouch }) => kind === 'file' && staged && !isTouch);
  // A move keeps the time, though a copy between mounts may round it.
  const keyOf = (stats: Found['real']): string =>
    `${stats?.size} ${Math.round((stats?.mtimeMs ?? 0) / 1000)}`;
  const alike = Map.groupBy(written, ({ staged }) => keyOf(staged));
  const shown = rules.movedPaths();
  const packed = written.filter(({ path }) => shown.has(path));
  for (const source of changes) {
    if (!source.real?.isFile() || source.isTouch || rules.isProgramFile(source.path)) continue;
    // A compressed file cannot be compared, so there the call itself has to show the move.
    const isPair = ({ path }: Found): boolean =>
      path.startsWith(`${source.path}.`) || source.path.startsWith(`${path}.`);
    let arrival = shown.has(source.path) ? packed.find(isPair) : undefined;
    const candidates = alike.get(keyOf(source.real))?.filter((each) => each !== source && !each.isArrival);
    for (const candidate of candidates?.slice(0, MOST_COMPARED) ?? [])
      if (!arrival && (yield* haveSameBytes(source.path, stagedPath(layers, candidate.path))))
        arrival = candidate;
    if (arrival) moves.set(source, Object.assign(arrival, { isArrival: true }));
    yield;
  }
  return moves;
}

export function* judgeAll(
  changes: Found[],
  layers: Layers,
  rules: WriteRules,
  run?: RunState,
): Steps<Verdicts> {
  const moves = yield* findMoves(changes, layers, rules);
  const verdicts: Verdicts = new Map();
  const spent = structuredClone(run);

  function judge(change: Found): Verdict {
    const known = verdicts.get(change);
    if (known) return known;
    // Files that have swapped names depend on each other, so each stands as dropped until it is judged.
    verdicts.set(change, { is: 'dropped' });
    const arrival = moves.get(change);
    change.isMoved = arrival && judge(arrival).is === 'allowed';
    // To remove a file whose new name is refused would lose it. An empty one has nothing to lose, and looks like any other.
    const isStranded = arrival && !change.isMoved && change.does === 'delete' && change.real?.size !== 0;
    let verdict: Verdict = isStranded ? { is: 'dropped' } : rules.judge(change, spent);
    if (verdict.is === 'refused' && change.isMoved) {
      const asPlain = rules.judge({ ...change, isMoved: false }, spent);
      if (asPlain.is === 'allowed') verdict = asPlain;
    }
    verdicts.set(change, verdict);
    return verdict;
  }

  for (const change of changes) yield void judge(change);
  // A command that deletes more than the run may has gone wrong, and no few of those files are the right ones to lose.
  const deletes = [...verdicts].filter(([{ does, isMoved }]) => does === 'delete' && !isMoved);
  if (deletes.some(([, verdict]) => verdict.is === 'refused' && verdict.isOverBudget))
    for (const [change, verdict] of deletes)
      if (verdict.is === 'allowed' && verdict.charged)
        verdicts.set(change, {
          is: 'refused',
          refusal: rules.refusal({ access: 'delete', path: change.path }, 'It was one of too many.'),
        });
  return verdicts;
}

/** A folder of several files, none of which may be made or removed, is one refusal. */
export function refusalsAmong(changes: Found[], verdicts: Verdicts, rules: WriteRules): SandboxRefusal[] {
  const refusals: SandboxRefusal[] = [];
  // In this order every folder comes just before what it holds.
  const ordered = [
    ...changes.filter(({ does }) => does !== 'delete'),
    ...changes.filter(({ does }) => does === 'delete').reverse(),
  ];
  for (let index = 0; index < ordered.length && refusals.length < MOST_REFUSALS; index++) {
    const change = ordered[index] as Found;
    const verdict = verdicts.get(change);
    if (verdict?.is !== 'refused') continue;
    const { path, does } = change;
    let end = index + 1;
    while (ordered[end]?.does === does && isWithin(ordered[end]?.path ?? '', path)) end++;
    const inside = ordered.slice(index + 1, end);
    const files = inside.filter(({ kind }) => kind !== 'folder').map((each) => verdicts.get(each));
    const isWhole = files.length > 1 && files.every((each) => each?.is !== 'allowed');
    if (inside.length === 0) refusals.push(verdict.refusal);
    else if (isWhole && files.some((each) => each?.is === 'refused' && !each.isOverBudget)) {
      refusals.push(rules.refusal({ access: does, path, tree: true }));
      index = end - 1;
    }
  }
  return refusals;
}
