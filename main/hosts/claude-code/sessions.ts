// Which sessions of Claude Code are running, and which have shown that they loaded the hook.
import { existsSync, readdirSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { SECOND } from '../../../engine/durations.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { peekAtSettings } from '../common/json-settings.ts';
import type { HookReports } from '../common/reports.ts';

const sessionShape = z.object({
  pid: z.int().positive(),
  sessionId: z.string(),
  cwd: z.string(),
  startedAt: z.number(),
});
type RunningSession = z.output<typeof sessionShape>;

function isAlive({ pid, startedAt }: RunningSession): boolean {
  // A file from before the machine last started names a process id that may now be another program's.
  if (startedAt < Date.now() - uptime() * SECOND) return false;
  return orUndefined(() => process.kill(pid, 0)) ?? false;
}

/** Claude Code keeps a file for each session while it runs, whether or not it has loaded any hook. */
function runningSessions(claudeFolder: string): RunningSession[] {
  const folder = join(claudeFolder, 'sessions');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names
    .flatMap((name) => sessionShape.safeParse(peekAtSettings(join(folder, name))).data ?? [])
    .filter(isAlive);
}

/** The project's settings file that switches hooks off there. The local one overrides the shared one. */
function projectFileWithHooksOff(project: string): string | undefined {
  for (const name of ['settings.local.json', 'settings.json']) {
    const path = join(project, '.claude', name);
    const { disableAllHooks } = peekAtSettings(path);
    if (disableAllHooks !== undefined) return disableAllHooks === true ? path : undefined;
  }
  return undefined;
}

export function silentSessions(claudeFolder: string, reports: HookReports): string[] {
  return runningSessions(claudeFolder).flatMap(({ cwd, pid, sessionId, startedAt }) => {
    const name = `The session in ${cwd} (process ${pid})`;
    const file = projectFileWithHooksOff(cwd);
    if (file) return `${name} runs no hooks, because disableAllHooks is on in ${file}.`;
    // A resumed session keeps its id, so what an earlier process reported does not count.
    const isHeard = reports.hasHeard(sessionId, startedAt);
    return isHeard ? [] : `${name} has not run the hook. Restart it, or have it use a tool.`;
  });
}
