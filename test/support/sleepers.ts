// A `sleep` that can be told from every other on the machine, in whichever sandbox it runs.
import { readFileSync } from 'node:fs';
import { orUndefined } from '../../main/system/or-undefined.ts';
import { listProcessIds } from '../../main/system/process-stat.ts';

export function sleepers() {
  const seconds = `600.${process.pid}${process.hrtime.bigint()}`;
  const commandOf = (id) => orUndefined(() => readFileSync(`/proc/${id}/cmdline`, 'utf8'));
  return {
    sleep: `sleep ${seconds}`,
    running: () => listProcessIds().filter((id) => commandOf(id) === `sleep\0${seconds}\0`),
  };
}
