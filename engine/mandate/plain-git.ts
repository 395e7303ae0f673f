// `git -C DIR …` is the plain command in that folder, so one rule allows both.
import type { Disk } from '../effects/disk.ts';
import type { FileEffect, ProgramRun } from '../effects/effects.ts';
import { absolute } from '../effects/paths.ts';
import { withoutFolderOptions } from '../effects/programs/git.ts';
import { messageAt } from '../effects/spelling.ts';

/** Undefined for any other run. */
export function asPlainGit(run: ProgramRun, disk: Disk): ProgramRun | undefined {
  const argv = withoutFolderOptions(run.argv);
  const dropped = run.argv.length - argv.length;
  // The shell has matched any wildcards in its own folder, and not in git's.
  if (dropped === 0 || run.judgedBy !== 'arguments' || run.wildcards.length > 0) return undefined;
  const moves = run.argv.slice(1, dropped + 1).filter((_, index) => index % 2 === 1);
  const folder = disk.locate(moves.reduce((from, to) => absolute(to, from), run.folder)).path;
  const spelled = ['git', ...run.spelled.slice(dropped + 1)].map(
    (word, index) => messageAt(argv, index) ?? word,
  );
  const named = argv.slice(1).flatMap((word, index): FileEffect[] => {
    if (/^-|[\0\n]/.test(word) || messageAt(argv, index + 1)) return [];
    const path = absolute(word, folder);
    return [{ access: 'name', spelled: path, ...disk.locate(path) }];
  });
  return { ...run, argv, spelled, folder, named };
}
