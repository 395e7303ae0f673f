import { hostToolName } from '../../../engine/call.ts';
import { childOf, tidy } from '../../../engine/effects/paths.ts';
import type { ResolvedTool } from '../ports.ts';

const ROOTED = /^(?:[/\\~]|[a-z]:)/i;

/**
 * The folder that a call runs in, as its host spells it: `cwd`, or where the shell's `workdir` leads from there.
 * A tool that the app or a server runs has none, since it does the same wherever the agent is.
 */
export function folderOf({ tool, input, run }: ResolvedTool, cwd: string | undefined): string | undefined {
  if (run || tool.includes('.')) return undefined;
  const { workdir } = input;
  const hasWorkdir = (typeof workdir === 'string' && workdir !== '') || typeof workdir === 'number';
  let folder = cwd;
  if (hasWorkdir && hostToolName(tool) === 'terminal') {
    const given = String(workdir);
    folder = cwd === undefined || ROOTED.test(given) ? given : childOf(cwd, given);
  }
  return folder?.startsWith('/') ? tidy(folder) : folder;
}
