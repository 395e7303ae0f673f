import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { app } from 'electron';
import type { Environment } from '../../system/paths.ts';

/** The program and arguments that start this app again, packaged or not. */
export function ownCommand(): [string, ...string[]] {
  const switches = app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : [];
  // An AppImage runs from a mount point that is different each time.
  if (app.isPackaged) return [process.env.APPIMAGE ?? process.execPath, ...switches];
  return [process.execPath, ...switches, app.getAppPath()];
}

/** Starts a second copy, which ends when this one does. */
export async function startAnother(
  args: string[],
  { env = process.env, quiet = false }: { env?: Environment; quiet?: boolean } = {},
): Promise<void> {
  const [program, ...leading] = ownCommand();
  const child = spawn(program, [...leading, ...args], {
    stdio: ['ignore', 'ignore', quiet ? 'ignore' : 'inherit', 'pipe'],
    env: { ...env, COUNTERSIGN_LIFELINE: '3' },
  });
  await once(child, 'spawn');
}
