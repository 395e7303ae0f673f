// Whether a path lies in the project, in scratch space, or outside both.
import { isWithin } from '../../effects/paths.ts';
import type { Machine } from '../../protection/machine.ts';
import type { ReportContext } from '../context.ts';
import { linkedWorkTrees } from '../git/repository.ts';
import type { FileUse } from '../plain-effect.ts';
import { SCRATCH_FOLDERS } from './known-folders.ts';
import type { PlacedTouch, Touch } from './touch.ts';

/** How far the path lies below a folder in which a host keeps the agent's notes. */
function depthInNotes(path: string, { hosts, disk }: Machine): number | undefined {
  for (const { folders, notes } of hosts) {
    const root = folders.map(disk.spell).find((folder) => isWithin(path, folder));
    if (root === undefined) continue;
    const names = path.slice(root.length + 1).split('/');
    const found = notes
      .map((folder) => folder.split('/'))
      .find((parts) => parts.every((part, index) => names[index] && (part === '*' || part === names[index])));
    if (found) return names.length - found.length;
  }
  return undefined;
}

/** `whole` is a folder of scratch files that are not all this agent's to lose, such as /tmp itself. */
export function scratchKind(path: string, machine: Machine): 'inside' | 'whole' | undefined {
  const { disk } = machine;
  const notesDepth = depthInNotes(path, machine);
  if (notesDepth !== undefined) return notesDepth > 0 ? 'inside' : 'whole';
  const found = SCRATCH_FOLDERS.find(path, disk);
  if (found?.value !== 'shared') return found && 'inside';
  if (found.depth === 0) return 'whole';
  // A temporary folder that holds the home folder holds somebody's lasting files.
  const top = path.split('/').slice(0, 1 - found.depth || undefined);
  return isWithin(disk.home, top.join('/')) ? undefined : 'inside';
}

export function placeOf(path: string, { project, machine }: ReportContext): FileUse['place'] {
  if (project && isWithin(path, project)) return 'project';
  const kind = scratchKind(path, machine);
  const holdsProject = project !== undefined && isWithin(project, path);
  return kind === 'whole' || (kind && !holdsProject) ? 'scratch' : 'outside';
}

/** What lies in a work tree that is linked to the project's repository is in the project too. */
export function withPlaces(touches: Touch[], context: ReportContext): PlacedTouch[] {
  const { project, machine } = context;
  let workTrees: string[] | undefined;
  return touches.map((touch): PlacedTouch => {
    const { path } = touch;
    const place = placeOf(path, context);
    if (place === 'project') return { ...touch, place, root: project };
    if (place === 'scratch' || !project) return { ...touch, place };
    workTrees ??= linkedWorkTrees(project, machine.disk).filter((tree) => !isWithin(machine.disk.home, tree));
    const root = workTrees.find((tree) => isWithin(path, tree));
    return root ? { ...touch, place: 'project', root } : { ...touch, place };
  });
}
