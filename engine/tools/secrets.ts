import { MASK, redactText } from '../text/redact.ts';
import { clip } from '../text/visible.ts';

/** A shorter value would also match, and mask, ordinary text. */
const SHORTEST_SECRET = 8;
const LONGEST_ERROR = 2000;

/** Masks secrets that the app handed to a program, should it echo them. Works on plain text and on JSON. */
export function hideSecrets(text: string, secrets: Record<string, string>): string {
  return Object.values(secrets)
    .flatMap((secret) => [secret, secret.replace(/^(?:bearer|basic|token) +/i, '')])
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((result, secret) => result.replaceAll(secret, MASK), text);
}

/** What a program or server said as it failed, fit for a receipt and a model. */
export const errorText = (text: string, secrets: Record<string, string>): string =>
  clip(redactText(hideSecrets(text.trim(), secrets)), LONGEST_ERROR);
