// The founder's MCP servers, and what `countersign mcp` offers.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { MASK, redactText } from '../../engine/text/redact.ts';
import { splitWords } from '../../engine/text/words.ts';
import { toolkitName } from '../../engine/tools/definition.ts';
import { VERBS, type Verb } from './call.ts';
import type { ToolAccess } from './tools.ts';

const USE_A_SECRET = 'That looks like a credential. Add it as a secret, which only Countersign holds';
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

// A stored server is shown with any credential masked, and saving that text again would store the mask.
const holdsNoSecret = (text: string): boolean => redactText(text) === text && !text.includes(MASK);

function isSafeAddress(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.test(url.hostname));
}

const address = z
  .string()
  .max(4096)
  .refine(holdsNoSecret, USE_A_SECRET)
  .refine(isSafeAddress, 'Give an https address, or an http one on this machine');

function toWords(given: string | string[], context: z.RefinementCtx): string[] {
  const words = typeof given === 'string' ? splitWords(given, 'typed') : given;
  if (!words) context.addIssue('A quote is never closed');
  else if (words.length === 0) context.addIssue('Give the program that starts the server');
  else if (!holdsNoSecret(words.join(' '))) context.addIssue(USE_A_SECRET);
  return words ?? [];
}

/** How to reach a server. It names the secrets and never holds them. */
export const serverSpec = z
  .strictObject({
    name: toolkitName,
    /** The program and its arguments, as a list or as one line. */
    command: z
      .union([z.array(z.string()), z.string()])
      .transform(toWords)
      .optional(),
    url: address.optional(),
    /** Variables for a program, headers for an address. */
    secrets: z
      .array(z.string().regex(/^[\w-]{1,100}$/, "A secret's name has only letters, digits, - and _"))
      .default([]),
  })
  .refine(
    ({ command, url }) => (command === undefined) !== (url === undefined),
    'Give a command or an address, not both',
  );

export type ServerSpec = z.output<typeof serverSpec>;

export const newServer = z.strictObject({
  server: serverSpec,
  /** Secrets by name, to be kept in the gate's secret store. */
  values: z.record(z.string(), z.string().min(1, 'Give the secret a value')).default({}),
  /** Any word, by which `mcp.cancelAdd` can stop this attempt. */
  attempt: z.string().optional(),
});
export const byName = z.strictObject({ name: z.string() });
export const reviewedTool = z.strictObject({ tool: z.string(), version: z.string().optional() });
export const chosenVerb = z.strictObject({ tool: z.string(), verb: z.enum(VERBS) });
export const knownRevision = z.strictObject({ after: z.string().optional() });

export type McpToolDefinition = Pick<
  Tool,
  'name' | 'title' | 'description' | 'inputSchema' | 'outputSchema' | 'annotations'
>;

export interface ServerToolView extends ToolAccess {
  name: string;
  description: string;
  /** Why it has its verb. */
  reason: string;
  /** The verbs that would be in force if the founder chose them. */
  choices: Verb[];
  /** `version` names the definition that `diff` leads to, so that accepting cannot take a later one. */
  held?: { isNew: boolean; diff: string; version: string };
}

export type ServerView = ServerSpec & { target: string; problem?: string; tools: ServerToolView[] };

export interface McpListing {
  servers: ServerView[];
  /** How an MCP client on the gate's machine starts `countersign mcp`. */
  launch: { command: string; args: string[]; env: Record<string, string> };
}
