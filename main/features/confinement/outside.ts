// Starts the founder's own programs. Nothing that a confined command can change may choose or steer them.
import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { workplaceOf } from '../../../engine/confinement/confinement.ts';
import { SECOND } from '../../../engine/durations.ts';
import { isWithin } from '../../../engine/effects/paths.ts';
import { placeOf } from '../../../engine/mandate/path-rules.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { killTree } from '../../system/process-tree.ts';
import { explainFailedStart, isProgram } from '../../system/program.ts';
import type { ConfinedCommand } from './part.ts';

/** A program that is running, in this sandbox or another. */
export interface Running {
  input: Writable;
  output: Readable;
  errors: Readable;
  status: Promise<number>;
}

/** Enough to unlock a keyring. */
const ANSWER_SPAN = 60 * SECOND;

function mayChange(command: ConfinedCommand, path: string): boolean {
  const { mandate } = command;
  const workplace = workplaceOf(command);
  if (!mandate) return workplace !== undefined && isWithin(path, workplace);
  const place = placeOf(path, mandate.base);
  return [mandate.paths.write, mandate.paths.create, mandate.programWrites].some((rules) =>
    rules.covers(place),
  );
}

export const isFoundersOwn = (command: ConfinedCommand, path: string): boolean =>
  path.startsWith('/') &&
  [path, orUndefined(() => realpathSync.native(path)) ?? path].every((each) => !mayChange(command, each));

/** The first program of that name on the host's PATH. Undefined if there is none, or the job could have written it. */
export function findOwnProgram(command: ConfinedCommand, name: string): string | undefined {
  const paths = (command.hostVariables.PATH ?? '').split(':').map((folder) => join(folder, name));
  return paths.find((path) => isProgram(path) && isFoundersOwn(command, path));
}

/** The host's variables, with a PATH on which the job can put nothing. */
export function ownVariables(command: ConfinedCommand): Record<string, string> {
  const kept = Object.entries(command.hostVariables).filter(
    ([name]) => !/^(?:COUNTERSIGN_|GIT_DIR$|(?:OLD)?PWD$)/.test(name),
  );
  const folders = (command.hostVariables.PATH ?? '').split(':');
  const PATH = folders.filter((folder) => isFoundersOwn(command, join(folder, 'program'))).join(':');
  return { ...Object.fromEntries(kept), PATH };
}

/** It runs in `/`, so that it finds no repository, and is killed with all its children when `signal` is aborted. */
export function start(
  [program = '', ...args]: string[],
  env: Record<string, string | undefined>,
  signal: AbortSignal,
): Running {
  signal.throwIfAborted();
  const child = spawn(program, args, { env, cwd: '/', detached: true });
  const kill = (): void => void (child.pid && killTree(child.pid));
  signal.addEventListener('abort', kill);
  const status = new Promise<number>((resolve, reject) => {
    child.on('error', (error) => reject(new Error(explainFailedStart(program, error))));
    child.on('exit', (code, killedBy) => resolve(code ?? 128 + (killedBy ? constants.signals[killedBy] : 0)));
  }).finally(() => signal.removeEventListener('abort', kill));
  // Its failure is told to whoever waits for it, which may be a little later.
  status.catch(() => undefined);
  // Node throws away what an ended program has printed unless something listens for it by then.
  const [output, errors] = [child.stdout, child.stderr].map((stream) =>
    stream.pipe(new PassThrough()).on('close', () => stream.destroy()),
  ) as [PassThrough, PassThrough];
  return { input: child.stdin.on('error', () => undefined), output, errors, status };
}

/** What a program prints. Undefined if it fails. Its errors are dropped, since they may quote a credential. */
export async function answerOf(
  argv: string[],
  env: Record<string, string | undefined>,
  input = '',
): Promise<string | undefined> {
  const running = start(argv, env, AbortSignal.timeout(ANSWER_SPAN));
  running.input.end(input);
  running.errors.resume();
  const [answer, status] = await Promise.all([text(running.output), running.status]);
  return status === 0 ? answer : undefined;
}
