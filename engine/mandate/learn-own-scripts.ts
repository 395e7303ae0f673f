// Rules that let a job write the script that it then runs, when the script has another name each time.
import type { Disk } from '../effects/disk.ts';
import { nameOf } from '../effects/paths.ts';
import type { Observation } from './footprint.ts';
import { globFor } from './learn-programs.ts';
import { unseenRule, type MandateRule } from './mandate.ts';
import { folderOf, inFolder, placeOf, type PathBase } from './path-rules.ts';
import { globMatcher, literalGlob } from './patterns.ts';
import { isCreated } from './run.ts';
import { partsToSpell } from './secret-paths.ts';
import { extensionOf } from './violation.ts';

/** The files that a run both created and ran. */
function ownScripts(observations: Observation[]): { path: string; run: string }[] {
  return [...Map.groupBy(observations, ({ run }) => run)].flatMap(([run, calls]) => {
    const files = calls.flatMap(({ footprint }) => footprint.files);
    const created = new Set(files.filter(isCreated).map(({ path }) => path));
    const ran = files.filter(({ access, path }) => access === 'run' && created.has(path));
    return [...new Set(ran.map(({ path }) => path))].map((path) => ({ path, run }));
  });
}

export function ownScriptRules(observations: Observation[], base: PathBase, disk: Disk): MandateRule[] {
  const isOnlyRun = new Set(observations.map(({ run }) => run)).size === 1;
  const scripts = ownScripts(observations).filter(
    ({ path }) => partsToSpell(nameOf(path), true).length === 0,
  );
  const alike = Map.groupBy(scripts, ({ path }) => `${folderOf(path)}\0${extensionOf(path)}`);
  return [...alike.values()].flatMap((group) => {
    const names = [...new Set(group.map(({ path }) => nameOf(path)))];
    const folder = folderOf(group[0]?.path ?? '/');
    if (names.length === 1 && !isOnlyRun) return [];
    const glob = names.length > 1 ? globFor(names.map(literalGlob)) : `*${extensionOf(names[0] ?? '')}`;
    if (glob === '*') return [];
    // A later run may pick a name that an earlier one left behind, but must not replace a file of the founder's.
    const others = disk.list(folder)?.filter(({ name }) => globMatcher(glob)(name) && !names.includes(name));
    const isJobsOwn = others?.length === 0 && names.length > 1 && placeOf(folder, base) !== '.';
    const text = inFolder(literalGlob(placeOf(folder, base)), glob);
    return unseenRule({ family: isJobsOwn ? 'write' : 'create', text, origin: 'allowance' });
  });
}
