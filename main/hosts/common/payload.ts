// What the payloads of every host's hook have in common.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { sha256 } from '../../../engine/hashes.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import type { HookedCall, HookSession } from '../../gate/hooks/hook-run.ts';

const callShape = z.object({
  tool_name: z.string().min(1),
  tool_input: z.custom<JsonObject>(isObject),
  cwd: z.string().nullish(),
});

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** A subagent comes with an `agent_id` beside its parent's session, or with a session of its own. */
export function sessionOf({ session_id, agent_id, parent_session_id }: JsonObject): HookSession {
  const id = textOf(session_id) || randomUUID();
  if (textOf(agent_id)) return { id: `${id}/${textOf(agent_id)}`, parent: id };
  return { id, parent: textOf(parent_session_id) || undefined };
}

/** Made from the payload, so that the later one which reports the result gives the same id. */
export function callIdOf(prefix: string, { session_id, agent_id, tool_use_id }: JsonObject): string {
  const parts = [session_id || randomUUID(), agent_id, tool_use_id || randomUUID()];
  return `${prefix}-${sha256(JSON.stringify(parts)).slice(0, 32)}`;
}

export function callIn(prefix: string, payload: JsonObject): HookedCall {
  const { data, error } = callShape.safeParse(payload);
  if (!data) throw new Error(`The hook's payload has no usable ${String(error.issues[0]?.path[0])}.`);
  const { tool_name: tool, tool_input: input, cwd } = data;
  return { id: callIdOf(prefix, payload), tool, input, cwd: cwd ?? undefined, session: sessionOf(payload) };
}

export const unknownEvent = (): Error => new Error("The hook's payload has no usable hook_event_name.");

/** An answer of the event's own, or none if it has nothing to say. */
export function answerWith(hookEventName: string, output: Record<string, unknown>): JsonObject {
  const said = Object.entries(output).filter(([, value]) => value);
  const hookSpecificOutput = { hookEventName, ...Object.fromEntries(said) } as JsonObject;
  return said.length > 0 ? { hookSpecificOutput } : {};
}

export const withSender = (note: string | undefined): string | undefined => note && `Countersign: ${note}`;

/** The Floor shows only the start of what a model says. */
export const speechIn = (text: unknown) => ({ kind: 'say', text: textOf(text).slice(0, 2000) }) as const;
