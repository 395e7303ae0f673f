import { MASK } from '../text/redact.ts';

/** Masking a shorter value would riddle ordinary text. */
const SHORTEST_SECRET = 8;

/** Masks secrets that the app handed to a program, should it echo them. Works on plain text and on JSON. */
export function hideSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .flatMap((secret) => [secret, secret.replace(/^(?:bearer|basic|token) +/i, '')])
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((result, secret) => result.replaceAll(secret, MASK), text);
}
