// Telegram as the service behind the founder's phone. grammY is loaded only once there is a bot.
import { Refusal } from '../../protocol/errors.ts';
import type { PhoneService } from '../../protocol/phone-link.ts';
import type { Environment } from '../../system/paths.ts';

/** BotFather's whole message may have been pasted, or a line of an .env file. */
const TOKEN = /^\d+:[\w-]+$|(?<!\d)\d{5,16}:[\w-]{8,}/g;

export function telegramService(env: Environment): PhoneService {
  const botApi = async (token: string) => (await import('./bot-api.ts')).botApi(token, env);
  return {
    readToken(pasted) {
      const [token, other] = new Set(pasted.trim().match(TOKEN));
      if (token && !other) return { token, id: token.slice(0, token.indexOf(':')) };
      throw new Refusal(
        'invalid_input',
        other
          ? 'That holds more than one token. Give only that of the bot for Countersign.'
          : "That is not a bot's token. @BotFather gives one, of the form 123456789:AA…",
      );
    },
    checkBot: async (token) => (await import('./bot-api.ts')).checkBot(await botApi(token)),
    linkTo: (bot, code) => `https://t.me/${bot}?start=${code}`,
    async run(link, stop) {
      const [{ runPhone }, { telegramMessenger }] = await Promise.all([
        import('../phone/phone.ts'),
        import('./messenger.ts'),
      ]);
      const api = await botApi(link.token);
      if (!stop.aborted) await runPhone(link, telegramMessenger(api, link, stop), stop);
    },
  };
}
