// A job on a real, temporary disk. Its calls are only evaluated, never run.
import { symlinkSync } from 'node:fs';
import type { JsonObject } from '../../engine/json.ts';
import { compileMandate } from '../../engine/mandate/check.ts';
import { parseMandate, renderMandate } from '../../engine/mandate/format.ts';
import { learn } from '../../engine/mandate/learn.ts';
import type { Mandate } from '../../engine/mandate/mandate.ts';
import { recordedCalls } from '../../engine/mandate/recorded.ts';
import { newRun } from '../../engine/mandate/run.ts';
import { outputOwner } from '../../engine/mandate/saved-output.ts';
import type { CallFootprint } from '../../engine/mandate/footprint.ts';
import { bundledTables } from '../../main/gate/policy/bundled-tables.ts';
import { realDisk } from '../../main/system/disk.ts';
import { actionOf, hostsIn } from './hosts.ts';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';

/** A string is a terminal command. `<home>` stands for the home folder. */
export type Step = string | [tool: string, input: JsonObject];

export const read = (path: string): Step => ['read_file', { path }];
export const write = (path: string): Step => ['write_file', { path, content: 'text' }];

export function mandateFrom(text: string) {
  const reading = parseMandate(text);
  if (!reading.ok) throw new Error(JSON.stringify(reading.problems));
  return reading.mandate;
}

export function job(files: string[], { links = {} as Record<string, string>, foldsCase = false } = {}) {
  needs('posix');
  const inHome = [
    '.ssh/id_rsa',
    '.aws/credentials',
    '.bashrc',
    'private/diary.md',
    ...files.map((name) => `repo/${name}`),
  ];
  const home = scratch(Object.fromEntries(['repo/.gitignore', ...inHome].map((name) => [name, ''])));
  const workdir = `${home}/repo`;
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${workdir}/${name}`);
  const disk = { ...realDisk({ HOME: home }), foldsCase };
  const guards = hostsIn({ HOME: home }).adapters.map(({ guard }) => guard);
  const recorded = recordedCalls(disk, actionOf, outputOwner(guards, disk));

  function callOf(step: Step) {
    const [tool, input] = typeof step === 'string' ? ['terminal', { command: step }] : step;
    return { tool, input: JSON.parse(JSON.stringify(input).replaceAll('<home>', home)) };
  }

  /** Through JSON, as a stored footprint is. */
  const footprint = (step: Step, run = newRun(workdir)): CallFootprint =>
    JSON.parse(JSON.stringify(recorded.observe(callOf(step), run)));

  const observe = (runs: Step[][]) =>
    runs.flatMap((steps, index) => {
      const run = newRun(workdir);
      return steps.map((step) => ({ run: String(index), footprint: footprint(step, run) }));
    });

  /** The violations of each step of one run. */
  function play(mandate: Mandate, steps: Step[]) {
    const compiled = compileMandate(mandate, disk, workdir);
    const run = newRun(workdir);
    return steps.map((step) => recorded.enforce(compiled, callOf(step), run));
  }

  const options = { job: 'test', workdir, disk, tables: bundledTables() };
  const propose = (runs: Step[][], prompt?: string) => learn(observe(runs), { ...options, prompt });
  const allows = (mandate: Mandate, ...steps: Step[]) => play(mandate, steps).flat().length === 0;
  return {
    home,
    workdir,
    disk,
    options,
    footprint,
    observe,
    play,
    propose,
    allows,
    /** Through the file, as an approved mandate is. */
    learned: (runs: Step[][], prompt?: string) => mandateFrom(renderMandate(propose(runs, prompt).mandate)),
    blockedAmong: (mandate: Mandate, steps: Step[]) => steps.filter((step) => !allows(mandate, step)),
    allowedAmong: (mandate: Mandate, steps: Step[]) => steps.filter((step) => allows(mandate, step)),
  };
}
