// One command's sandbox, from when its parts are made until they have been cleared away.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxRefusal } from '../../../engine/confinement/refusals.ts';
import {
  EXPORTS,
  isWithheld,
  readExports,
  type VariableChanges,
} from '../../../engine/confinement/variables.ts';
import { messageOf } from '../../../engine/errors.ts';
import { logError } from '../../system/log.ts';
import { bashRunning } from './bash.ts';
import type { Launcher } from './launchers.ts';
import type { ConfinedCommand, Part } from './part.ts';
import type { Platform } from './platform.ts';
import { removeTree } from './remove-tree.ts';
import type { Session, Started } from './session.ts';
import { scriptFor, type Start } from './shell-state.ts';
import type { Ticket } from './tickets.ts';

/** How often a command that has left processes running is looked at. */
const BACKGROUND_POLL_MILLISECONDS = 500;

/** Where the agent's shell is, and what it exports. */
export type HostShell = Pick<Launcher, 'cwd' | 'variables'>;

export interface SandboxUses {
  folder: string;
  platform: Platform;
  onRefusals(ticket: Ticket, refusals: SandboxRefusal[]): void;
}

export interface Sandbox {
  command: ConfinedCommand;
  parts: Part[];
  start: Start;
  /** Records those that are new, and gives them. */
  takeRefusals(): SandboxRefusal[];
  /** It first waits until the command has no process left. */
  clearAway(started?: Started): Promise<void>;
}

/** Every part has its turn even if one fails. Gives the failures' messages. */
export async function eachPart(parts: Part[], step: 'finish' | 'close'): Promise<string[]> {
  const results = await Promise.allSettled(parts.map(async (part) => part[step]?.()));
  return results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
}

function writeStartScript(platform: Platform, command: ConfinedCommand, parts: Part[]): Start {
  const { cwd, hostVariables, folder } = command;
  const withheld = Object.entries(hostVariables).filter(([name, value]) => isWithheld(name, value));
  const exports = readExports(hostVariables[EXPORTS]);
  const changes: VariableChanges = Object.fromEntries(withheld.map(([name]) => [name, undefined]));
  Object.assign(changes, ...parts.map(({ variables }) => variables));
  const argv = bashRunning(scriptFor(command.command, exports));
  writeFileSync(join(folder, 'start.sh'), platform.startCode(command, parts, changes, argv));
  return { cwd, exports, variables: { ...hostVariables, ...changes, ...exports } };
}

export async function makeSandbox(
  uses: SandboxUses,
  ticket: Ticket,
  session: Session,
  { cwd, variables }: HostShell,
): Promise<Sandbox> {
  const refusals: SandboxRefusal[] = [];
  const parts: Part[] = [];
  const command: ConfinedCommand = {
    ...ticket.confined,
    session,
    folder: join(uses.folder, ticket.id),
    cwd,
    hostVariables: variables,
    inner: ticket.inner,
    refuse: (refusal) => void refusals.push(refusal),
  };

  function takeRefusals(): SandboxRefusal[] {
    const taken = refusals.splice(0);
    if (taken.length > 0) uses.onRefusals(ticket, taken);
    return taken;
  }

  async function clearAway(started?: Started): Promise<void> {
    while (started?.hasProcesses())
      await new Promise((resume) => setTimeout(resume, BACKGROUND_POLL_MILLISECONDS).unref());
    for (const failure of await eachPart(parts, 'close')) logError(failure);
    session.running--;
    await removeTree(command.folder);
    takeRefusals();
  }

  session.running++;
  try {
    mkdirSync(command.folder);
    await uses.platform.addParts(command, parts);
    return {
      command,
      parts,
      start: writeStartScript(uses.platform, command, parts),
      takeRefusals,
      clearAway,
    };
  } catch (error) {
    await clearAway();
    throw error;
  }
}
