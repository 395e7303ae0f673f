// The founder's phone, on the stand-in for the Bot API.
import { expect, onTestFinished } from 'vitest';
import { BOT_TOKEN, startTelegram, type BotMessage, type Telegram } from '../stand-ins/telegram.ts';
import { until } from './desktop-session.ts';
import { startService } from './service.ts';

export const [FOUNDER, STRANGER] = [42, 666];

export const buttonsOf = (message: BotMessage) =>
  message.reply_markup?.inline_keyboard.flat().map(({ text }) => text) ?? [];

export function phoneOn(telegram: Telegram) {
  const holds = (message: BotMessage, words: string | RegExp) =>
    typeof words === 'string' ? message.text.includes(words) : words.test(message.text);

  /** Waits for a message with these words, and gives a copy of it as it stands. */
  const message = (words: string | RegExp, isWanted: (message: BotMessage) => boolean = () => true) =>
    until(() => {
      const found = telegram.messages.findLast((each) => holds(each, words) && isWanted(each));
      if (!found)
        throw new Error(
          `No message with "${words}" among ${JSON.stringify(telegram.messages.map(({ text }) => text))}`,
        );
      return structuredClone(found);
    }, 40_000);

  return {
    message,
    /** Waits for a message that has buttons. */
    card: (words: string | RegExp) => message(words, (each) => buttonsOf(each).length > 0),
    /** Gives the words with which the bot answered the press. */
    async press(card: BotMessage, label: string, user = FOUNDER) {
      const id = telegram.press(user, card, label);
      await expect.poll(() => telegram.pressAnswers.has(id)).toBe(true);
      return telegram.pressAnswers.get(id);
    },
    /** Sends `text`, and waits for a later message with these words. */
    say(text: string, words: string | RegExp, replyTo?: BotMessage) {
      const sent = telegram.write(FOUNDER, text, FOUNDER, replyTo).message!;
      return message(words, ({ message_id }) => message_id > sent.message_id);
    },
    open(link: string, user = FOUNDER) {
      telegram.write(user, `/start ${new URL(link).searchParams.get('start')}`);
    },
  };
}

/** A service with the stand-in behind it. Unless `isPaired` is false, the founder's phone is paired. */
export async function startWithPhone({ isPaired = true, ...options } = {}) {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.stop());
  const app = await startService({
    ...options,
    env: { COUNTERSIGN_TELEGRAM_URL: telegram.url, ...options.env },
  });
  const phone = phoneOn(telegram);
  async function connect(token = BOT_TOKEN) {
    const { offer } = await app.invoke('phone.offer', { token });
    return (await app.invoke('phone.connect', { offer })).link;
  }
  if (isPaired) {
    phone.open(await connect());
    await phone.message('Paired with Countersign');
  }
  return { app, telegram, phone, connect };
}
