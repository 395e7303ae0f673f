// How to reach one of the founder's MCP servers. It names the secrets and never holds them.
import { z } from 'zod';
import { MASK, redactArguments, redactText } from '../../../engine/text/redact.ts';
import { splitCommandLine } from '../../../engine/tools/command-line.ts';
import { toolkitName } from '../../../engine/tools/definition.ts';

const USE_A_SECRET = 'That looks like a credential. Add it as a secret, which stays in the keychain';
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
  const words = typeof given === 'string' ? splitCommandLine(given) : given;
  if (!words) context.addIssue('A quote is never closed');
  else if (words.length === 0) context.addIssue('Give the program that starts the server');
  else if (!holdsNoSecret(words.join(' '))) context.addIssue(USE_A_SECRET);
  return words ?? [];
}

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

/** For showing. A server that was stored under an earlier version's checks may still hold a credential. */
export function withoutCredentials({ url, command, ...spec }: ServerSpec): ServerSpec {
  return { ...spec, url: url && redactText(url), command: command && redactArguments(command) };
}

/** Where a secret comes from on a machine with no keychain. */
export function secretVariable(server: string, secret: string): string {
  return `COUNTERSIGN_MCP_${server}_${secret}`.toUpperCase().replaceAll('-', '_');
}
