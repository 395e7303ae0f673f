// grammY's client of the Bot API, and its failures in plain words. Its web build uses the platform's own `fetch`.
import { Api, GrammyError } from 'grammy/web';
import { Refusal } from '../../protocol/errors.ts';
import { SECOND } from '../../protocol/text.ts';
import type { Environment } from '../../system/paths.ts';

const PATIENCE = 15 * SECOND;

export function botApi(token: string, env: Environment): Api {
  return new Api(token, { apiRoot: env.COUNTERSIGN_TELEGRAM_URL?.replace(/\/+$/, '') || undefined });
}

/** grammY declares the signal of a polyfill, and takes the platform's. */
type Signal = Parameters<Api['getMe']>[0];

export const within = (milliseconds = PATIENCE, ...stops: AbortSignal[]): Signal =>
  AbortSignal.any([AbortSignal.timeout(milliseconds), ...stops]) as unknown as Signal;

/** Telegram's own number for a refusal. Undefined if it was not reached. */
export const codeOf = (error: unknown): number | undefined =>
  error instanceof GrammyError ? error.error_code : undefined;

/** How long Telegram has asked the bot to wait. */
export const retryAfter = (error: unknown): number | undefined =>
  error instanceof GrammyError && error.error_code === 429
    ? (error.parameters.retry_after ?? 1) * SECOND
    : undefined;

/** A network's own error is never quoted, because it may name the address, which holds the token. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof GrammyError)) return 'Telegram cannot be reached.';
  switch (error.error_code) {
    case 401:
    case 404:
      return "Telegram does not accept the bot's token. Get a new one from @BotFather.";
    case 403:
      return 'The bot has been blocked in Telegram. Open its chat, and unblock it.';
    case 409:
      return "Another program is reading this bot's messages, so your answers may be lost. Each gate needs a bot of its own.";
    default:
      return `Telegram answered ${error.error_code}: ${error.description}`;
  }
}

/** Gives the bot's user name. */
export async function checkBot(api: Api): Promise<string> {
  const { username } = await api.getMe(within()).catch((error: unknown) => {
    throw new Refusal('telegram_failed', describeFailure(error));
  });
  const webhook = await api.getWebhookInfo(within()).catch(() => undefined);
  if (!webhook?.url) return username;
  throw new Refusal(
    'taken',
    `@${username} has a webhook, so another program uses it. Make a separate bot for Countersign.`,
  );
}
