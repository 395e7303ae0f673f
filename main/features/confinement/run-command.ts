// The gate's side of the conversation with one command's launcher.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeRefusals } from '../../../engine/confinement/refusals.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { logError } from '../../system/log.ts';
import type { Launcher } from './launchers.ts';
import type { Mount } from './mounts.ts';
import { mountsOf } from './part.ts';
import { eachPart } from './sandbox.ts';
import type { Sandboxes } from './sandboxes.ts';
import type { Started } from './session.ts';
import { carryOver } from './shell-state.ts';
import type { Ticket } from './tickets.ts';

interface RunUses {
  sandboxes: Sandboxes;
  onStart(ticket: Ticket, mounts: Mount[], cwd: string): void;
  hintFor(ticket: Ticket): string | undefined;
}

function requirePermitted(ticket: Ticket): void {
  const denial = ticket.denial();
  if (denial) throw new Error(denial.reason);
}

/** It throws, with the reason for the agent, if the command does not start. */
export async function runCommand(uses: RunUses, ticket: Ticket, launcher: Launcher): Promise<void> {
  requirePermitted(ticket);
  const { command, parts, start, takeRefusals, clearAway } = await uses.sandboxes.for(ticket, launcher);
  const { session } = command;
  let started: Started | undefined;
  try {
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
    const { code, problem } = carryOver(command.folder, start);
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
    clearAway(started).catch(logError);
  }
}
