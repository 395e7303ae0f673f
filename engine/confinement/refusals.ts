// What the sandbox would not let a command do.
import type { Contact } from '../effects/effects.ts';
import type { FileFootprint } from '../mandate/footprint.ts';
import { clip, visible } from '../text/visible.ts';

export type SandboxRefusal = ({ file: FileFootprint } | { request: Contact } | { command: string[] }) & {
  /** One sentence for the agent. It never says how to lift the refusal. */
  message: string;
};

const MOST_TOLD = 5;

/** What is added to the command's error output. */
export function describeRefusals(refusals: SandboxRefusal[]): string[] {
  const messages = [...new Set(refusals.map(({ message }) => clip(visible(message), 400)))];
  const untold = messages.length - MOST_TOLD;
  return [...messages.slice(0, MOST_TOLD), ...(untold > 0 ? [`${untold} more were refused.`] : [])];
}
