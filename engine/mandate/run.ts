import { isChange } from '../effects/effects.ts';
import type { FileShape, Shape } from './footprint.ts';

/** What one run of a job, with its subagents, has done so far. */
export interface RunState {
  /** Where its shell may be. */
  folders: string[];
  changed: Set<string>;
  /** It may go on changing these, whatever rule let it make them. */
  created: Set<string>;
  writes: number;
  deletes: number;
}

/** Writes that a run may spend on files that it has already changed, beyond its budget. */
const FREE_REWRITES = 4;

export function newRun(workdir: string): RunState {
  return { folders: [workdir], changed: new Set(), created: new Set(), writes: 0, deletes: 0 };
}

/** The files that a call changes at a cost. Adding to a file that the run has changed is free. */
export function chargedPaths(files: FileShape[], run: RunState): Set<string> {
  const charged = files.filter(
    ({ access, path }) => isChange(access) && !(access === 'append' && run.changed.has(path)),
  );
  return new Set(charged.map(({ path }) => path));
}

/** A file that was moved here is not the run's own work, so it may not be overwritten as such. */
export const isMade = ({ access, moved }: FileShape): boolean => access === 'create' && !moved;

export function deletesIn(files: FileShape[]): number {
  return files.filter(({ access, moved }) => access === 'delete' && !moved).length;
}

/**
 * Call it in the same tick as `check`, so that parallel calls cannot both take the last write. Returns the function
 * that gives it all back, for a call that does not run after all.
 */
export function spend(run: RunState, shape: Shape): () => void {
  const charged = chargedPaths(shape.files, run);
  const deletes = deletesIn(shape.files);
  const changed = [...charged].filter((path) => !run.changed.has(path));
  const created = shape.files.filter((file) => isMade(file) && !run.created.has(file.path));
  const { folders } = run;
  run.writes += charged.size;
  run.deletes += deletes;
  for (const path of changed) run.changed.add(path);
  for (const { path } of created) run.created.add(path);
  run.folders = shape.endsIn;
  return () => {
    run.writes -= charged.size;
    run.deletes -= deletes;
    for (const path of changed) run.changed.delete(path);
    for (const { path } of created) run.created.delete(path);
    if (run.folders === shape.endsIn) run.folders = folders;
  };
}

/** The smallest budget that allows a run, with `more` writes. */
export function budgetNeeded(run: RunState, more = new Set<string>()): number {
  const files = run.changed.size + [...more].filter((path) => !run.changed.has(path)).length;
  return Math.max(files, run.writes + more.size - FREE_REWRITES);
}
