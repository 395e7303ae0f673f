// `POST /v1/hooks/HOST`: one payload of a host's hook in, and what that hook should print out.
import { z } from 'zod';
import type { CallAnswer, CallRequest } from '../../../engine/call.ts';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { activityReport, type Activity } from '../../protocol/activity.ts';
import { placeIn } from '../../protocol/agent-calls.ts';
import {
  answerToFailure,
  denialFor,
  HOOK_HOST_NAMES,
  HOOK_WAIT_SECONDS,
  LONGEST_HOOK_WAIT_SECONDS,
  type HookHost,
} from '../../protocol/hooks.ts';
import { parseInput } from '../../protocol/input.ts';
import type { Clock } from '../../system/clock.ts';
import { errorLines } from '../hooks/error-lines.ts';
import { mustSwap, type AnswerHook, type HookedCall, type HookRun } from '../hooks/hook-run.ts';
import type { Badge } from '../ports.ts';
import { claimCall, hangUpOf, submitCall, type CallRouteUses } from './call-routes.ts';
import type { Exchange } from './http.ts';

export interface HookRouteUses extends CallRouteUses {
  hookOf(host: HookHost): AnswerHook;
  policy: { current: Policy };
  clock: Clock;
  noteActivity(activity: Activity): void;
}

const HOOK = z.object({
  payload: z.custom<JsonObject>(isObject, "The hook's payload is not a JSON object"),
  variables: z.record(z.string(), z.string()).default({}),
  job: z.string().max(256).optional(),
  wait: z.number().positive().max(LONGEST_HOOK_WAIT_SECONDS).default(HOOK_WAIT_SECONDS),
});

/** The gate's own no, as opposed to a failure to get an answer. */
class Denied extends Error {}

function requestOf({ id, tool, input, cwd, session, canConfine }: HookedCall, job?: string): CallRequest {
  const { parent } = session;
  return {
    call_id: id,
    tool,
    input,
    cwd,
    ...placeIn(parent ?? session.id, job),
    ...(parent && { origin: 'subagent', session_id: session.id, parent_session_id: parent }),
    can_confine: canConfine,
  };
}

function requirePermit(answer: CallAnswer, { tool, canConfine, confinementObstacle }: HookedCall): void {
  const { state, code, reason, runs_in } = answer;
  if (code === 'cannot_confine' && confinementObstacle) throw new Denied(`${reason} ${confinementObstacle}`);
  if (state !== 'allowed' && state !== 'approved') throw new Denied(reason);
  if (runs_in === 'app') throw new Denied(`${tool} is the name of a tool that only Countersign runs.`);
  if (mustSwap(answer) && !canConfine) throw new Error('It must run confined, which this hook cannot do.');
}

export async function answerHookRoute(
  uses: HookRouteUses,
  { profile, remote }: Badge,
  { method, segments, body, response }: Exchange,
): Promise<JsonObject> {
  const host = HOOK_HOST_NAMES.find((name) => name === segments[1]);
  if (!host || method !== 'POST') throw new Refusal('not_found', 'There is no such route.');
  const { payload, variables, job, wait } = parseInput(HOOK, body);
  const { gate, clock, policy } = uses;
  const badge = { profile, remote, host };

  /** The hook takes a long silence for a stalled gate, so it is sent a sign of life every second. */
  async function waitForFounder(first: CallAnswer): Promise<CallAnswer> {
    const [hangUp, deadline] = [hangUpOf(response), clock.now() + wait * SECOND];
    let answer = first;
    while (answer.state === 'waiting') {
      if (clock.now() >= deadline) throw new Error('No answer came in time.');
      response.writeProcessing();
      answer = await gate.wait(profile, answer.call_id, 1, hangUp);
      hangUp.throwIfAborted();
    }
    return answer;
  }

  async function clear(call: HookedCall): Promise<CallAnswer> {
    let answer = submitCall(uses, badge, requestOf(call, job));
    const isQueued = answer.code === 'queued';
    try {
      if (answer.state === 'waiting' && !isQueued) answer = await waitForFounder(answer);
      requirePermit(answer, call);
    } catch (error) {
      if (answer.state !== 'denied' && !isQueued) gate.withdraw(profile, call.id);
      throw error;
    }
    if (answer.claim) claimCall(uses, badge, call.id, { tool: call.tool, input: call.input });
    return answer;
  }

  const run: HookRun = {
    badge,
    payload,
    variables,
    clear,
    report(callId, outcome, output) {
      const receipt = gate.report(profile, callId, outcome);
      return receipt.confined && gate.explainErrors(receipt, errorLines(output ?? ''));
    },
    noteActivity({ id, parent }, item) {
      const place = { session_id: id, work_order: job ? (parent ?? id) : undefined };
      const { data } = activityReport.safeParse({ ...item, ...place });
      const who = { profile, role: policy.current.roleOf(profile)?.name, at: clock.now() };
      if (data) uses.noteActivity({ ...data, ...who });
    },
  };
  try {
    return await uses.hookOf(host)(run);
  } catch (error) {
    const event = payload.hook_event_name;
    if (error instanceof Denied) return denialFor(host, event, `Countersign: ${error.message}`);
    return answerToFailure(host, event, messageOf(error));
  }
}
