// `mandate learn` and `mandate check`: they need no running app, store nothing and run no tool.
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { formatProblem } from '../../../../engine/document.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { isObject } from '../../../../engine/json.ts';
import type { JsonObject } from '../../../protocol/call.ts';
import { check, compileMandate } from '../../../../engine/mandate/check.ts';
import { parseMandate, renderMandate } from '../../../../engine/mandate/format.ts';
import { learn } from '../../../../engine/mandate/learn.ts';
import { warningsOf } from '../../../../engine/mandate/risks.ts';
import { newRun, spend, type RunState } from '../../../../engine/mandate/run.ts';
import { shapeOf } from '../../../../engine/mandate/footprint.ts';
import { visible } from '../../../protocol/text.ts';
import { realDisk, requireWorkdir } from '../../../system/disk.ts';
import { readTextFile } from '../../../system/files.ts';
import { answerJsonLines, readJsonLines } from '../json-lines.ts';
import type { AddCommands, Shell } from '../shell.ts';

const recordedCall = z.object({
  run: z.union([z.string(), z.number()]).transform(String).default(''),
  tool: z.string().min(1),
  input: z.custom<JsonObject>(isObject, 'It must be an object').default({}),
  cwd: z.string().optional(),
});

/** Each run starts in the workdir, with a fresh budget. */
function runsIn(workdir: string): (name: string) => RunState {
  const runs = new Map<string, RunState>();
  return (name) => {
    const run = runs.get(name) ?? newRun(workdir);
    runs.set(name, run);
    return run;
  };
}

async function learnFromInput(
  shell: Shell,
  options: { workdir: string; prompt?: string; job?: string },
): Promise<void> {
  const disk = realDisk(shell.env);
  const workdir = requireWorkdir(disk, resolve(shell.cwd, options.workdir), options.workdir);
  const runOf = runsIn(workdir);
  const observations = (await readJsonLines(recordedCall)).map((call) => {
    const run = runOf(call.run);
    const shape = shapeOf(call, { disk, folders: run.folders });
    spend(run, shape);
    return { run: call.run, shape };
  });
  if (observations.length === 0) {
    throw new Refusal(
      'invalid_input',
      'There is nothing to learn from. Give one call a line on standard input: {"run", "tool", "input"}.',
    );
  }
  const { mandate, leftOut } = learn(observations, {
    job: options.job ?? basename(workdir),
    workdir,
    prompt: options.prompt,
    disk,
  });
  shell.print(renderMandate(mandate).trimEnd());
  for (const warning of warningsOf(mandate)) console.error(`countersign: ${warning}`);
  for (const { message } of leftOut) console.error(`countersign: Seen but not learned: ${visible(message)}`);
}

async function checkInput(shell: Shell, file: string): Promise<void> {
  const reading = parseMandate(readTextFile(resolve(shell.cwd, file)));
  if (!reading.ok)
    throw new Refusal(
      'invalid_mandate',
      reading.problems.map((problem) => formatProblem(file, problem)).join('\n'),
    );
  const disk = realDisk(shell.env);
  const compiled = compileMandate(reading.mandate, disk, disk.spell(shell.cwd));
  const runOf = runsIn(compiled.ground.workdir);
  const answer = (call: z.output<typeof recordedCall>): object => {
    const run = runOf(call.run);
    const shape = shapeOf(call, { disk, folders: run.folders });
    const found = check(compiled, shape, run);
    if (found.length === 0) spend(run, shape);
    const violations = found.map(({ family, subject, cause, message }) => ({
      family,
      subject,
      cause,
      message,
    }));
    return { allowed: found.length === 0, violations };
  };
  await answerJsonLines(shell, recordedCall, answer, { allowed: false, violations: [] });
}

export const addMandateFileCommands: AddCommands = (mandate, shell) => {
  if (!shell.local) return;
  mandate
    .command('learn')
    .description('print the mandate that the calls on standard input give (JSON Lines: run, tool, input)')
    .requiredOption('--workdir <dir>', 'the folder that each run starts in')
    .option('--prompt <text>', "the job's prompt, whose paths become rules")
    .option('--job <name>', "the job's name (default: the workdir's)")
    .action((options: { workdir: string; prompt?: string; job?: string }) => learnFromInput(shell, options));
  mandate
    .command('check <file>')
    .description('check the calls on standard input against a mandate file (JSON Lines: run, tool, input)')
    .option('--json', 'print JSON, as it always does')
    .action((file: string) => checkInput(shell, file));
};
