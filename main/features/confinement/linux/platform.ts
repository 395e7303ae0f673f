// Linux's sandbox, which is bubblewrap.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAvailability } from '../availability.ts';
import { mountsOf } from '../part.ts';
import type { Platform, PlatformUses } from '../platform.ts';
import { readsPart } from '../reads.ts';
import { examine } from './findings.ts';
import { confinedNetwork } from './network/part.ts';
import { sandboxLine } from './sandbox-line.ts';
import type { LinuxSession } from './session.ts';
import { signInsPart } from './sign-ins/part.ts';
import { syscallFilter } from './syscall-filter.ts';
import { startWithCaches } from './writes/caches.ts';
import type { Budgets } from './writes/ledger.ts';
import { writesPart } from './writes/part.ts';

/** Those that some program listens on. A read-only mount does not keep a command from connecting. */
const listeningSockets = (): string[] =>
  [...readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].flatMap(
    ([, path]) => path ?? [],
  );

export function linuxPlatform(
  { env, clock, folder, madeFolder, ownPorts }: PlatformUses,
  budgets: Budgets,
): Platform<LinuxSession> {
  const { obstacle, programs } = createAvailability(clock, () => examine(env, madeFolder));
  const filter = join(folder, 'syscalls.bpf');
  const reads = readsPart(listeningSockets);
  const network = confinedNetwork(ownPorts);
  const partMakers = [
    reads,
    writesPart(budgets, () => !obstacle('mandate')),
    network.part,
    signInsPart({ filter, shimsAt: join(folder, 'shims'), reads, network }),
  ];
  return {
    obstacle,
    startSession(sessionFolder, { machine }) {
      if (!existsSync(filter)) writeFileSync(filter, syscallFilter() ?? '');
      return startWithCaches(programs(), sessionFolder, machine.disk);
    },
    async addParts(command, parts) {
      for (const make of partMakers) parts.push(await make(command));
    },
    startCode: ({ session, cwd }, parts, variables, argv) =>
      sandboxLine({ filter, session, mounts: mountsOf(parts), variables, cwd }, argv),
  };
}
