// Asks the operating system about processes that Countersign did not start.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { z } from 'zod';
import { SECOND } from '../../../engine/durations.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { listProcessIds, readProcessStat, startedAt } from '../../system/process-stat.ts';
import { mapInTurns } from '../../system/yielding.ts';

/**
 * A process as Hermes records one. `start_time` tells it from a later process with the same id. It is in
 * hundredths of a second: since boot on Linux, and since 1970 elsewhere.
 */
export const processRecord = z.object({ pid: z.int32().positive(), start_time: z.number().nullish() });
export type ProcessRecord = z.output<typeof processRecord>;

const IS_LINUX = process.platform === 'linux';
/** Only Linux can list a process's open files cheaply. */
export const CAN_FIND_CHATS = IS_LINUX;
/** `ps` gives whole seconds. */
const START_TIME_SLACK = 200;

/** Undefined once the process has ended, even if its parent has yet to collect it. */
function linuxStartTime(pid: number): number | undefined {
  const stat = readProcessStat(pid);
  return stat?.state === 'Z' ? undefined : stat?.startTime;
}

async function startTimeElsewhere(pid: number): Promise<number> {
  const [program, args] =
    process.platform === 'win32'
      ? ['powershell', ['-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.ToString('o')`]]
      : ['ps', ['-o', 'lstart=', '-p', String(pid)]];
  const options = { env: { ...process.env, LC_ALL: 'C' }, timeout: 10 * SECOND, windowsHide: true };
  const { stdout } = await promisify(execFile)(program, args, options);
  return Date.parse(stdout.trim()) / 10;
}

/** Whether any process has this id. Signal 0 is never delivered. */
export function isIdInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export async function isRunning({ pid, start_time: recorded }: ProcessRecord): Promise<boolean> {
  if (IS_LINUX) {
    const started = linuxStartTime(pid);
    return started !== undefined && started === (recorded ?? started);
  }
  if (!isIdInUse(pid)) return false;
  // Another process that has taken the id will have started later. If the start is unknown, the id alone counts.
  const started = await startTimeElsewhere(pid).catch(() => NaN);
  return !(started > (recorded ?? Infinity) + START_TIME_SLACK);
}

export interface PythonProcess {
  pid: number;
  /** In milliseconds since 1970. */
  startedAt: number;
  openFiles: string[];
}

function describePython(pid: number): PythonProcess | undefined {
  if (!/^(hermes|python)/i.test(fs.readFileSync(`/proc/${pid}/comm`, 'utf8'))) return undefined;
  const started = linuxStartTime(pid);
  if (started === undefined) return undefined;
  const openFiles = fs
    .readdirSync(`/proc/${pid}/fd`)
    .flatMap((number) => orUndefined(() => fs.readlinkSync(`/proc/${pid}/fd/${number}`)) ?? []);
  return { pid, startedAt: startedAt({ startTime: started }), openFiles };
}

/** The processes that could be Hermes. */
export async function listPythonProcesses(): Promise<PythonProcess[]> {
  if (!CAN_FIND_CHATS) return [];
  // A process can end at any moment, and takes its files in /proc with it.
  const found = await mapInTurns(listProcessIds(), (pid) => orUndefined(() => describePython(pid)));
  return found.filter((each) => each !== undefined);
}
