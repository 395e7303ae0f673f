// What one run of a job has spent, and what a call would add to that.
import { isChange } from '../effects/effects.ts';
import type { CallFootprint, FileFootprint } from './footprint.ts';

/** What one run of a job, with its subagents, has done so far. */
export interface RunState {
  /** The folders that its shell may be in. There are several after a `cd` that might have failed. */
  folders: string[];
  changed: Set<string>;
  /** The run may go on changing the files that it created, whichever rule let it create them. */
  created: Set<string>;
  writes: number;
  deletes: number;
  /** The name of a named ship for each time that it ran without a card. */
  ships?: string[];
}

/** `RunState` as plain JSON. */
export type SavedRunState = Omit<RunState, 'changed' | 'created'> & { changed: string[]; created: string[] };

/** What one call adds to its run. Its lists hold only files that the run does not have yet. */
export type RunCharge = SavedRunState & { earlierFolders: string[] };

/** Writes that a run may spend on files that it has already changed, beyond its budget. */
const FREE_REWRITES = 4;

export function newRun(workdir: string): RunState {
  return { folders: [workdir], changed: new Set(), created: new Set(), writes: 0, deletes: 0 };
}

export function saveRun(run: RunState): SavedRunState {
  return { ...run, changed: [...run.changed], created: [...run.created] };
}

export function restoreRun(saved: SavedRunState): RunState {
  return { ...saved, changed: new Set(saved.changed), created: new Set(saved.created) };
}

/** A file that was moved here is not the run's own work, so it does not count as created. */
export const isCreated = ({ access, moved }: FileFootprint): boolean => access === 'create' && !moved;

export function chargeFor(
  { files, endsIn }: Pick<CallFootprint, 'files' | 'endsIn'>,
  run: RunState,
): RunCharge {
  // Adding to a file that the run has changed is free.
  const costly = files.filter(
    ({ access, path }) => isChange(access) && !(access === 'append' && run.changed.has(path)),
  );
  const written = [...new Set(costly.map(({ path }) => path))];
  return {
    writes: written.length,
    deletes: files.filter(({ access, moved }) => access === 'delete' && !moved).length,
    changed: written.filter((path) => !run.changed.has(path)),
    created: files.filter((file) => isCreated(file) && !run.created.has(file.path)).map(({ path }) => path),
    folders: endsIn,
    earlierFolders: run.folders,
  };
}

/** Call it in the same tick as `check`, so that parallel calls cannot both take the last write. */
export function spend(run: RunState, charge: RunCharge): void {
  run.writes += charge.writes;
  run.deletes += charge.deletes;
  for (const path of charge.changed) run.changed.add(path);
  for (const path of charge.created) run.created.add(path);
  run.folders = charge.folders;
  if (charge.ships) run.ships = [...(run.ships ?? []), ...charge.ships];
}

/** Undoes `spend` for a call that does not run after all. A later call may have moved the shell, and then it stays. */
export function refund(run: RunState, charge: RunCharge): void {
  run.writes -= charge.writes;
  run.deletes -= charge.deletes;
  for (const path of charge.changed) run.changed.delete(path);
  for (const path of charge.created) run.created.delete(path);
  if (run.folders === charge.folders) run.folders = charge.earlierFolders;
  for (const name of charge.ships ?? []) run.ships = run.ships?.toSpliced(run.ships.indexOf(name), 1);
}

/** The smallest write budget that allows what a run has done, and `charge` on top. */
export function budgetNeeded(run: RunState, charge?: RunCharge): number {
  const files = run.changed.size + (charge?.changed.length ?? 0);
  return Math.max(files, run.writes + (charge?.writes ?? 0) - FREE_REWRITES);
}
