// What the sandbox would not let a command do.
import type { Contact } from '../effects/effects.ts';
import { concealRequest } from '../mandate/concealed.ts';
import type { FileFootprint } from '../mandate/footprint.ts';
import { requestText } from '../mandate/host-rules.ts';
import { clip, visible } from '../text/visible.ts';

export type SandboxRefusal = ({ file: FileFootprint } | { request: Contact } | { command: string[] }) & {
  /** One sentence for the agent. It never says how to lift the refusal. */
  message: string;
};

/** A request's address may hold a secret that nothing marks as one, so it is concealed as a footprint's is. */
export function storedMessage(refusal: SandboxRefusal): string {
  if (!('request' in refusal)) return refusal.message;
  return refusal.message.replace(requestText(refusal.request), () =>
    requestText(concealRequest(refusal.request)),
  );
}

const MOST_TOLD = 5;

/** What is added to the command's error output. */
export function describeRefusals(refusals: SandboxRefusal[]): string[] {
  const messages = [...new Set(refusals.map(({ message }) => clip(visible(message), 400)))];
  const untold = messages.length - MOST_TOLD;
  return [...messages.slice(0, MOST_TOLD), ...(untold > 0 ? [`${untold} more were refused.`] : [])];
}
