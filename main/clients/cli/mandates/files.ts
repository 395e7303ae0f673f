// `mandate learn` and `mandate check`: they need no running app, store nothing and run no tool.
import { basename, resolve } from 'node:path';
import type { z } from 'zod';
import { Refusal } from '../../../protocol/errors.ts';
import { recordedCall, type CheckedCall } from '../../../protocol/mandates.ts';
import { visible } from '../../../protocol/text.ts';
import { realDisk, requireWorkdir } from '../../../system/disk.ts';
import { readTextFile } from '../../../system/files.ts';
import { answerJsonLines, readJsonLines } from '../json-lines.ts';
import type { AddCommands, LocalShell } from '../shell.ts';

type LearnFlags = { workdir: string; prompt?: string; job?: string };

const NO_CALLS =
  'There is nothing to learn from. Give one call a line on standard input: {"run", "tool", "input"}.';

async function learnFromInput(shell: LocalShell, { workdir: given, prompt, job }: LearnFlags): Promise<void> {
  const workdir = requireWorkdir(realDisk(shell.env), resolve(shell.cwd, given), given);
  const calls = await readJsonLines(recordedCall);
  if (calls.length === 0) throw new Refusal('invalid_input', NO_CALLS);
  const input = { calls, workdir, prompt, job: job ?? basename(workdir) };
  const { text, warnings } = await shell.invoke('mandate.learn', input);
  shell.print(text.trimEnd());
  for (const warning of warnings) console.error(`countersign: ${visible(warning)}`);
}

async function checkInput(shell: LocalShell, file: string): Promise<void> {
  const mandate = { file, text: readTextFile(resolve(shell.cwd, file)), folder: shell.cwd };
  // A bad file ends the command before any line is read.
  await shell.invoke('mandate.check', mandate);
  const runs = new Map<string, CheckedCall['run']>();
  async function answer(call: z.output<typeof recordedCall>): Promise<object> {
    const input = { ...mandate, call, run: runs.get(call.run) };
    const { violations, run } = await shell.invoke('mandate.check', input);
    runs.set(call.run, run);
    return { allowed: violations.length === 0, violations };
  }
  await answerJsonLines(shell, recordedCall, answer, { allowed: false, violations: [] });
}

export const addMandateFileCommands: AddCommands<LocalShell> = (mandate, shell) => {
  mandate
    .subcommand(
      'learn',
      'print the mandate that the calls on standard input give (JSON Lines: run, tool, input)',
    )
    .requiredOption('--workdir <dir>', 'the folder that each run starts in')
    .option('--prompt <text>', "the job's prompt, whose paths become rules")
    .option('--job <name>', "the job's name (default: the workdir's)")
    .action((options: LearnFlags) => learnFromInput(shell, options));
  mandate
    .subcommand(
      'check <file>',
      'check the calls on standard input against a mandate file (JSON Lines: run, tool, input)',
    )
    .withJson('print JSON, as it always does')
    .action((file: string) => checkInput(shell, file));
};
