// What the gate gives a host's side of a hook. That side reads the host's payload and words the answer, and never decides.
import type { CallAnswer } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Activity } from '../../protocol/activity.ts';
import type { Environment } from '../../system/paths.ts';

export interface HookSession {
  id: string;
  /** The session that started this one, if it is a subagent's. */
  parent?: string;
}

export interface HookedCall {
  id: string;
  tool: string;
  input: JsonObject;
  cwd?: string;
  session: HookSession;
  canConfine?: boolean;
  /** Why not, as a sentence, if the host usually can. */
  confinementObstacle?: string;
}

export interface HookRun {
  badge: { profile: string; remote: boolean };
  payload: JsonObject;
  /** Those of the hook's process that `HOOK_VARIABLES` lists. */
  variables: Environment;
  /** Resolves once the host may run the call, having waited for its card and claimed it. Otherwise it throws. */
  clear(call: HookedCall): Promise<CallAnswer>;
  /** Completes the call's receipt. Given a confined command's `output`, it says what the sandbox refused. */
  report(callId: string, outcome: string, output?: string): string | undefined;
  /** For the Floor and model cost. */
  noteActivity(session: HookSession, item: Omit<Activity, 'profile' | 'role' | 'at'>): void;
}

/** Gives what the hook prints. Whatever it throws becomes that host's form of a denial. */
export type AnswerHook = (run: HookRun) => JsonObject | Promise<JsonObject>;

export const mustSwap = (answer: CallAnswer): boolean =>
  answer.run_input !== undefined && !answer.run_input_optional;
