// What Linux says of its processes.
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { orUndefined } from './or-undefined.ts';

interface ProcessStat {
  /** `Z` for a process that has ended, and that its parent has not yet waited for. */
  state: string;
  parent: number;
  session: number;
  /** In hundredths of a second since boot. */
  startTime: number;
}

export const listProcessIds = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger);

/** In milliseconds since 1970. */
export const startedAt = ({ startTime }: Pick<ProcessStat, 'startTime'>): number =>
  Date.now() - uptime() * 1000 + startTime * 10;

/** Undefined once the process is gone, which can happen at any moment. */
export function readProcessStat(pid: number): ProcessStat | undefined {
  const stat = orUndefined(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (stat === undefined) return undefined;
  // The fields follow the program's name, which is in parentheses and may itself hold any character.
  const [state = '', parent, , session, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state, parent: Number(parent), session: Number(session), startTime: Number(rest[15]) };
}
