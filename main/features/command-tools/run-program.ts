// Runs a command tool's program, never through a shell, and says what became of it.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { SECOND } from '../../../engine/durations.ts';
import { parseExactJson } from '../../../engine/exact-json.ts';
import type { Json } from '../../../engine/json.ts';
import { errorText, hideSecrets } from '../../../engine/tools/secrets.ts';
import type { RunResult } from '../../gate/ports.ts';
import { notRun } from '../../gate/tools/local-toolkits.ts';
import { killTree, startOptions } from '../../system/process-tree.ts';
import { explainFailedStart } from '../../system/program.ts';

const MOST_OUTPUT_MIB = 4;
const SECRET_VARIABLE = /(?:^|_)(?:PAT|KEY|TOKEN|SECRET|PASSWORD)(?:_|$)/i;

type ProgramCall = { program: string; args: string[]; env: Record<string, string>; seconds: number };
type Child = ChildProcessByStdio<null, Readable, Readable>;
/** `failure` says why the program has no exit status to judge it by. */
type Output = { stdout: string; stderr: string; failure?: string };

function readOutput(text: string): Json {
  try {
    return parseExactJson(text.trim() || '{}');
  } catch {
    // Leading spaces can carry meaning, as in `git status --short`.
    return text.replace(/\r?\n$/, '');
  }
}

/** Gathers a stream's bytes, and returns the function that reads them as text. */
function collect(stream: Readable, onTooMuch: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > MOST_OUTPUT_MIB * 2 ** 20) onTooMuch();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

async function finish(child: Child, seconds: number): Promise<Output> {
  const { promise: ended, resolve: end } = Promise.withResolvers<string | undefined>();
  const onTooMuch = (): void => end(`printed more than ${MOST_OUTPUT_MIB} MiB and was stopped`);
  const [readStdout, readStderr] = [collect(child.stdout, onTooMuch), collect(child.stderr, onTooMuch)];
  child.once('exit', (_, signal) => signal && end(`was ended by ${signal}`));
  child.once('close', () => end(undefined));
  // A program that has exited has answered, even if a service that it started still holds its output open.
  const timer = setTimeout(
    () => end(child.exitCode === null ? `gave no answer in ${seconds} s and was stopped` : undefined),
    seconds * SECOND,
  );
  const failure = await ended;
  clearTimeout(timer);
  if (failure && child.pid) await killTree(child.pid);
  child.stdout.destroy();
  child.stderr.destroy();
  return { stdout: readStdout(), stderr: readStderr(), failure };
}

export async function runProgram({ program, args, env, seconds }: ProgramCall): Promise<RunResult> {
  let child: Child;
  try {
    // With no input, a program that asks a question cannot hang on it.
    child = spawn(program, args, { ...startOptions(env), stdio: ['ignore', 'pipe', 'pipe'] });
    await once(child, 'spawn');
  } catch (error) {
    return notRun(explainFailedStart(program, error));
  }
  const { stdout, stderr, failure } = await finish(child, seconds);
  if (failure) return { outcome: 'may_have_run', error: `${program} ${failure}.` };
  const secrets = Object.fromEntries(Object.entries(env).filter(([name]) => SECRET_VARIABLE.test(name)));
  if (child.exitCode === 0) return { outcome: 'ok', result: readOutput(hideSecrets(stdout, secrets)) };
  // A failing exit does not prove that nothing was sent, so it releases no money.
  const said = errorText(stderr.trim() || stdout, secrets);
  return { outcome: 'error', error: said || `${program} exited with ${child.exitCode}.` };
}
