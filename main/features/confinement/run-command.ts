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
import type { SandboxPrograms } from './availability.ts';
import type { Launcher } from './launchers.ts';
import type { Mount } from './mounts.ts';
import type { ConfinedCommand, Part, PartMaker } from './part.ts';
import { removeTree } from './remove-tree.ts';
import { sandboxLine } from './linux/sandbox-line.ts';
import type { Session } from './linux/session.ts';
import type { Sessions } from './sessions.ts';
import { carryOver, scriptFor } from './shell-state.ts';
import type { Ticket } from './tickets.ts';

/** How often a command that has left processes running is looked at. */
const BACKGROUND_POLL_MILLISECONDS = 500;

export interface RunUses {
  folder: string;
  filter: string;
  programs(): SandboxPrograms;
  sessions: Sessions;
  partMakers: PartMaker[];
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
  const session = await uses.sessions.of(ticket.confined, uses.programs());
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
  let namespace: string | undefined;
  session.commands.add(command);
  try {
    mkdirSync(command.folder);
    for (const make of uses.partMakers) parts.push(await make(command));
    const start = writeStartScript(uses, command, parts);
    // A halt may have come while the sandbox was being prepared.
    requirePermitted(ticket);
    uses.onStart(
      ticket,
      parts.flatMap((part) => part.mounts ?? []),
      command.cwd,
    );
    launcher.say('start');

    let line = await launcher.nextLine();
    const shell = line?.match(/^mounted (\d+)$/)?.[1];
    if (shell) {
      namespace = session.namespaceOf(shell);
      for (const part of parts) part.onMounted?.(`${session.processFolder(shell)}/root`);
      launcher.say('run');
      line = await launcher.nextLine();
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
    clearAway(command, parts, namespace).then(takeRefusals).catch(logError);
  }
}

function writeStartScript({ filter, programs }: RunUses, command: ConfinedCommand, parts: Part[]) {
  const { session, cwd, hostVariables, folder } = command;
  const withheld = Object.entries(hostVariables).filter(([name, value]) => isWithheld(name, value));
  const exports = readExports(hostVariables[EXPORTS]);
  const changes: VariableChanges = Object.fromEntries(withheld.map(([name]) => [name, undefined]));
  Object.assign(changes, ...parts.map(({ variables }) => variables));
  const mounts = parts.flatMap((part) => part.mounts ?? []);
  const sandbox = { bwrap: programs().bwrap, filter, session, mounts, variables: changes, cwd };
  writeFileSync(
    join(folder, 'start.sh'),
    sandboxLine(sandbox, ['/bin/bash', '-c', scriptFor(command.command, exports)]),
  );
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
  namespace: string | undefined,
): Promise<void> {
  await processesGone(command.session, namespace);
  for (const failure of await eachPart(parts, 'close')) logError(failure);
  command.session.commands.delete(command);
  await removeTree(command.folder);
}

async function processesGone(session: Session, namespace: string | undefined): Promise<void> {
  while (namespace && session.namespacesInUse().has(namespace))
    await new Promise((resume) => setTimeout(resume, BACKGROUND_POLL_MILLISECONDS).unref());
}
