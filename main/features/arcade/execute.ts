// Runs one tool and says what became of it. An unclear answer is reported as `may_have_run`.
import type { ExecuteToolResponse } from '@arcadeai/arcadejs/resources/tools/tools';
import { isObject, type Json } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { RunResult } from '../../gate/ports.ts';
import { findArtifact } from './artifact.ts';
import { ArcadeFailure, type ArcadeCall, type ArcadeClient } from './client.ts';

type ErrorKind = ExecuteToolResponse.Output.Error['kind'];

/** The tool never started, or the app behind it said no. */
const REFUSALS: readonly ErrorKind[] = [
  'TOOLKIT_LOAD_FAILED',
  'TOOL_DEFINITION_BAD_DEFINITION',
  'TOOL_DEFINITION_BAD_INPUT_SCHEMA',
  'TOOL_DEFINITION_BAD_OUTPUT_SCHEMA',
  'TOOL_REQUIREMENTS_NOT_MET',
  'TOOL_RUNTIME_BAD_INPUT_VALUE',
  'TOOL_RUNTIME_CONTEXT_REQUIRED',
  'UPSTREAM_RUNTIME_BAD_REQUEST',
  'UPSTREAM_RUNTIME_AUTH_ERROR',
  'UPSTREAM_RUNTIME_NOT_FOUND',
  'UPSTREAM_RUNTIME_VALIDATION_ERROR',
  'UPSTREAM_RUNTIME_RATE_LIMIT',
];

/**
 * The tool itself reports failure, but does not say how far it got: Arcade calls any exception in a tool's body fatal,
 * even one after the money has moved. So only the founder releases that money.
 */
const FAILURES: readonly (ErrorKind | undefined)[] = ['TOOL_RUNTIME_FATAL', 'TOOL_RUNTIME_RETRY', undefined];

const NOT_SIGNED_IN: RunResult = {
  outcome: 'authorization_required',
  error: 'This role is not signed in to that app, so nothing ran.',
  refused: true,
};

/** A 408 or a 409 can come from a request that is still being worked on. */
const mayBeUnderWay = (status: number | undefined): boolean => status === 408 || status === 409;

function uncertain(error: string): RunResult {
  return { outcome: 'may_have_run', error };
}

function readAnswer(answer: Json): RunResult {
  const { success, output } = (isObject(answer) ? answer : {}) as ExecuteToolResponse;
  const { error, authorization, value } = output ?? {};
  if (authorization && authorization.status !== 'completed' && value == null) return NOT_SIGNED_IN;
  if (error || success === false) {
    const said = [error?.message ?? 'The tool failed and gave no reason.', error?.additional_prompt_content];
    const text = clip(redactText(said.filter(Boolean).join(' ')), 2000);
    // Arcade gives an app's 408 and 409 the same kind as its 400.
    if (mayBeUnderWay(error?.status_code)) return uncertain(text);
    if (error && REFUSALS.includes(error.kind)) return { outcome: 'error', error: text, refused: true };
    return FAILURES.includes(error?.kind) ? { outcome: 'error', error: text } : uncertain(text);
  }
  if (!success && value === undefined) return uncertain("Arcade's answer does not say whether the tool ran.");
  const result = (value ?? null) as Json;
  return { outcome: 'ok', result, ...findArtifact(result) };
}

function readFailure({ status = 0, kind, neverSent, message }: ArcadeFailure): RunResult {
  if (status === 403 && kind === 'tool_authorization_required') return NOT_SIGNED_IN;
  if (neverSent) return { outcome: 'not_run', error: message, refused: true };
  const isRefusal = status >= 400 && status < 500 && !mayBeUnderWay(status);
  return isRefusal ? { outcome: 'error', error: message, refused: true } : uncertain(message);
}

export async function execute(client: ArcadeClient, call: ArcadeCall): Promise<RunResult> {
  const run = await client.execute(call).then(readAnswer, (error: unknown) => {
    if (error instanceof ArcadeFailure) return readFailure(error);
    throw error;
  });
  if (run.outcome !== 'may_have_run') return run;
  return call.verb === 'look'
    ? { outcome: 'error', error: run.error }
    : uncertain(`${run.error?.replace(/\.?$/, '.')} The call may have run: do not repeat it.`);
}
