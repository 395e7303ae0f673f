// A host reads its hooks as it starts, so one that was running before they were installed has none. Only Linux can tell.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { HOOK_HOSTS, type HookHost } from '../../protocol/hooks.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { listProcessIds, readProcessStat, startedAt } from '../../system/process-stat.ts';
import { homeOf } from '../../system/program.ts';
import { mapInTurns } from '../../system/yielding.ts';

const fieldsOf = (pid: number, file: string): string[] =>
  orUndefined(() => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')) ?? [];

/** The host's program, or Node running its script. */
function isHost(host: HookHost, [program = '', ...args]: string[]): boolean {
  const path = /^node/.test(basename(program)) ? args.find((word) => !word.startsWith('-')) : program;
  return basename(path ?? '').replace(/^\.|\.js$/g, '') === host;
}

export async function earlierProcesses(host: HookHost, env: Environment, installedAt: number) {
  if (process.platform !== 'linux') return [];
  const found = await mapInTurns(listProcessIds(), (pid) => {
    const stat = isHost(host, fieldsOf(pid, 'cmdline')) && readProcessStat(pid);
    const isEarlier = stat && startedAt(stat) < installedAt;
    return isEarlier && fieldsOf(pid, 'environ').includes(`HOME=${homeOf(env)}`) ? [{ pid, ...stat }] : [];
  });
  const earlier = found.flat();
  const { title, part } = HOOK_HOSTS[host];
  return earlier
    .filter(({ parent }) => !earlier.some(({ pid }) => pid === parent))
    .map(({ pid }) => `${title} (process ${pid}) started before the ${part} was installed. Restart it.`);
}
