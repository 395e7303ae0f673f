// The page's only way out: the gate's commands, the desktop's actions, and the events of both.
import { useEffect, useEffectEvent } from 'react';
import type { Invoke } from '../../main/protocol/client.ts';
import { refusalOf } from '../../main/protocol/errors.ts';
import type {
  ActionInput,
  ActionName,
  ActionOutput,
  Bridge,
  Reply,
  WindowEvent,
} from '../../main/protocol/window.ts';

declare const bridge: Bridge;

function outputOf<Output>(reply: Reply): Output {
  if ('failure' in reply) throw refusalOf(reply.failure);
  return reply.output as Output;
}

/** Runs one of the gate's commands, as the founder. */
export const invoke: Invoke = async (name, input) =>
  outputOf(JSON.parse(await bridge.command(name, input)) as Reply);

/** Asks the desktop for something that a sandboxed page cannot do. A failure rejects with a `Refusal`. */
export async function desktop<Name extends ActionName>(
  name: Name,
  input: ActionInput<Name>,
): Promise<ActionOutput<Name>> {
  return outputOf(await bridge.action(name, input));
}

// For the DevTools console and the tests.
Object.assign(window, { countersign: { invoke, desktop } });

const listeners = new Set<(event: WindowEvent) => void>();
bridge.listen((events) => {
  for (const event of events) for (const listener of [...listeners]) listener(event);
});

/** Returns the function that unsubscribes. */
export function subscribe(listener: (event: WindowEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useEvents(listener: (event: WindowEvent) => void): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => subscribe((event) => onEvent(event)), []);
}
