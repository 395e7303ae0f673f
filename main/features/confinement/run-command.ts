// One confined command, from its launcher's greeting until its last process has gone.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeRefusals, type SandboxRefusal } from '../../../engine/confinement/refusals.ts';
import {
  EXPORTS,
  isWithheld,
  readExports,
  type VariableChanges,
} from '../../../engine/confinement/variables.ts';
import { messageOf } from '../../../engine/errors.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { logError } from '../../system/log.ts';
import { bashRunning } from './bash.ts';
import type { Launcher } from './launchers.ts';
import type { Mount } from './mounts.ts';
import { mountsOf, type ConfinedCommand, type Part } from './part.ts';
import type { Platform } from './platform.ts';
import { removeTree } from './remove-tree.ts';
import type { Started } from './session.ts';
import type { Sessions } from './sessions.ts';
import { carryOver, scriptFor } from './shell-state.ts';
import type { Ticket } from './tickets.ts';

/** How often a command that has left processes running is looked at. */
const BACKGROUND_POLL_MILLISECONDS = 500;

export interface RunUses {
  folder: string;
  platform: Platform;
  sessions: Sessions;
  onStart(ticket: Ticket, mounts: Mount[], cwd: string): void;
  hintFor(ticket: Ticket): string | undefined;
  onRefusals(ticket: Ticket, refusals: SandboxRefusal[]): void;
}

function requirePermitted(ticket: Ticket): void {
  const denial = ticket.denial();
  if (denial) throw new Error(denial.reason);
}

/** It throws, with the reason for the agent, if the command does not start. */
export async function runCommand(uses: RunUses, ticket: Ticket, launcher: Launcher): Promise<void> {
  requirePermitted(ticket);
  const session = await uses.sessions.of(ticket.confined);
  const refusals: SandboxRefusal[] = [];
  const command: ConfinedCommand = {
    ...ticket.confined,
    session,
    folder: join(uses.folder, ticket.id),
    cwd: launcher.cwd,
    hostVariables: launcher.variables,
    inner: ticket.inner,
    refuse: (refusal) => void refusals.push(refusal),
  };
  /** Each refusal is recorded once. */
  const takeRefusals = (): SandboxRefusal[] => {
    const taken = refusals.splice(0);
    if (taken.length > 0) uses.onRefusals(ticket, taken);
    return taken;
  };
  const parts: Part[] = [];
  let started: Started | undefined;
  session.running++;
  try {
    mkdirSync(command.folder);
    await uses.platform.addParts(command, parts);
    const start = writeStartScript(uses.platform, command, parts);
    // A halt may have come while the sandbox was being prepared.
    requirePermitted(ticket);
    uses.onStart(ticket, mountsOf(parts), command.cwd);
    launcher.say('start');

    let line = await launcher.nextLine();
    const shell = line?.match(/^mounted (\d+)$/)?.[1];
    if (shell) {
      started = session.follow(Number(shell));
      for (const part of parts) part.onMounted?.(started.root);
      // A halt that came just now has not found this shell.
      if (session.endedBecause) throw new Error(session.endedBecause);
      launcher.say('run');
      line = await launcher.nextLine();
      if (line === undefined) started.onAbandoned?.();
    }

    const failures = await eachPart(parts, 'finish');
    const told = describeRefusals(takeRefusals());
    if (line === undefined) return;
    const { code, problem } = carryOver(join(command.folder, 'state'), start);
    const ending = session.endedBecause && `This command was ended. ${session.endedBecause}`;
    const bounds = told.length === 0 && !ending && line !== 'ended 0' && uses.hintFor(ticket);
    const notes = [ending, bounds, ...told, ...failures, problem].flatMap((note) =>
      note ? `Countersign: ${note}` : [],
    );
    const after = [
      notes.length > 0 ? `printf '%s\\n' ${commandLine(notes)} >&2` : '',
      `printf %s ${commandLine([code])} >&8`,
    ];
    writeFileSync(join(command.folder, 'after.sh'), after.join('\n'));
    launcher.say('finish');
    await launcher.nextLine();
  } finally {
    clearAway(command, parts, started).then(takeRefusals).catch(logError);
  }
}

function writeStartScript(platform: Platform, command: ConfinedCommand, parts: Part[]) {
  const { cwd, hostVariables, folder } = command;
  const withheld = Object.entries(hostVariables).filter(([name, value]) => isWithheld(name, value));
  const exports = readExports(hostVariables[EXPORTS]);
  const changes: VariableChanges = Object.fromEntries(withheld.map(([name]) => [name, undefined]));
  Object.assign(changes, ...parts.map(({ variables }) => variables));
  const argv = bashRunning(scriptFor(command.command, exports));
  writeFileSync(join(folder, 'start.sh'), platform.startCode(command, parts, changes, argv));
  return { cwd, exports, variables: { ...hostVariables, ...changes, ...exports } };
}

/** Every part has its turn even if one fails. Gives the failures' messages. */
async function eachPart(parts: Part[], step: 'finish' | 'close'): Promise<string[]> {
  const results = await Promise.allSettled(parts.map(async (part) => part[step]?.()));
  return results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
}

async function clearAway(
  command: ConfinedCommand,
  parts: Part[],
  started: Started | undefined,
): Promise<void> {
  while (started?.hasProcesses())
    await new Promise((resume) => setTimeout(resume, BACKGROUND_POLL_MILLISECONDS).unref());
  for (const failure of await eachPart(parts, 'close')) logError(failure);
  command.session.running--;
  await removeTree(command.folder);
}
