// A host saves a tool's long output in a file, and tells the agent to read it there. That file belongs to the run.
import type { Disk } from '../effects/disk.ts';
import type { Effects } from '../effects/effects.ts';
import { absolute, realPath } from '../effects/paths.ts';
import type { HostGuard } from '../protection/host-guard.ts';
import type { CallFootprint, FileFootprint } from './footprint.ts';
import { globMatcher } from './patterns.ts';

/** Gives the session or call whose output a file holds, or undefined for any other file. */
export type OutputOwner = (path: string) => string | undefined;

export function outputOwner(hosts: HostGuard[], disk: Disk): OutputOwner {
  const patterns = hosts.flatMap(({ folders, folderName, savedOutput }) =>
    [...folders, `~/${folderName}`].flatMap((folder) =>
      savedOutput.map((pattern) => {
        // Only the host's own folder, or the system's, may be a link.
        const [, top = '', rest = pattern] = /^(\/[^/]+)\/(.*)$/.exec(pattern) ?? [];
        const [before = '', after = ''] = absolute(rest, realPath(top || folder, disk)).split('<id>');
        const depth = before.split('/').length - 1;
        return { matches: globMatcher(`${before}*${after}`), depth, ending: after.split('/', 1)[0] ?? '' };
      }),
    ),
  );
  return (path) => {
    const found = patterns.find(({ matches }) => matches(path));
    const part = found && path.split('/')[found.depth];
    return part?.slice(0, part.length - (found?.ending.length ?? 0));
  };
}

/** A call's footprint without its reads of the run's own saved output, which then need no rule and teach none. */
export function withoutOwnOutput(
  footprint: CallFootprint,
  { runs }: Effects,
  isOwnOutput?: (path: string) => boolean,
): CallFootprint {
  // The host gives the file's whole name, so a wildcard can only be looking for something else.
  if (!isOwnOutput || runs.some(({ wildcards }) => wildcards.length > 0)) return footprint;
  const isOwn = ({ access, path }: FileFootprint): boolean =>
    (access === 'read' || access === 'list') && isOwnOutput(path);
  return { ...footprint, files: footprint.files.filter((file) => !isOwn(file)) };
}
