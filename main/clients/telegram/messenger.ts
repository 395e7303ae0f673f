// The phone's `Messenger`, on Telegram's Bot API.
import type { Update, User } from 'grammy/types';
import type { Api } from 'grammy/web';
import type { PhoneLink } from '../../protocol/phone-link.ts';
import { clip, SECOND } from '../../protocol/text.ts';
import { pause } from '../../system/backoff.ts';
import { Undeliverable, type Incoming, type Message, type Messenger } from '../phone/messenger.ts';
import { codeOf, describeFailure, retryAfter, within } from './bot-api.ts';
import { format } from './formatting.ts';
import { pollUpdates } from './updates.ts';

/** The Bot API's documented limits. */
const LONGEST_TEXT = 4096;
const LONGEST_ACKNOWLEDGEMENT = 200;
const MESSAGE_GAP = SECOND;

const senderOf = ({ id, username, first_name }: User): Incoming['user'] => ({
  id: String(id),
  name: `Telegram ${username ? `@${username}` : first_name}`,
});

/** A preview would have Telegram fetch an address that an agent chose. */
function contentOf({ passages, buttons = [] }: Message) {
  const { text, entities } = format(passages);
  const row = buttons.map(({ label, data }) => ({ text: label, callback_data: data }));
  const keyboard = row.length > 0 ? { reply_markup: { inline_keyboard: [row] } } : {};
  return { text, options: { entities, link_preview_options: { is_disabled: true }, ...keyboard } };
}

export function telegramMessenger(api: Api, link: PhoneLink, stop: AbortSignal): Messenger {
  const problems: Record<'reading' | 'sending', string | undefined> = {
    reading: undefined,
    sending: undefined,
  };
  const inTime = () => within(undefined, stop);
  let turn: Promise<unknown> = Promise.resolve();

  function report(side: keyof typeof problems, problem: string | undefined): void {
    problems[side] = problem;
    link.report(problems.reading ?? problems.sending);
  }

  /** One request at a time, a second apart, or as far apart as Telegram has asked. */
  function paced<T>(request: () => Promise<T>): Promise<T> {
    const result = turn.then(request);
    turn = result.then(() => undefined, retryAfter).then((asked) => pause(asked ?? MESSAGE_GAP, stop));
    return result.then(
      (value) => (report('sending', undefined), value),
      (error: unknown) => {
        if (codeOf(error) === 400) throw new Undeliverable(describeFailure(error));
        // Polling reports an outage, and also its end. It does not notice that the bot is blocked.
        if (codeOf(error) === 403) report('sending', describeFailure(error));
        throw new Error(describeFailure(error));
      },
    );
  }

  /** A forwarded message holds someone else's words, so it is neither a command nor a note. */
  function incomingOf({ message, callback_query: press }: Update): Incoming | undefined {
    if (press) {
      const acknowledge = (text?: string): void =>
        void api
          .answerCallbackQuery(press.id, { text: text && clip(text, LONGEST_ACKNOWLEDGEMENT) }, inTime())
          .catch(() => undefined);
      const messageId = String(press.message?.message_id);
      return { kind: 'press', user: senderOf(press.from), messageId, data: press.data ?? '', acknowledge };
    }
    if (message?.chat.type !== 'private' || !message.from || !message.text || message.forward_origin)
      return undefined;
    const { from, text, reply_to_message: original } = message;
    const replyTo = original && String(original.message_id);
    return { kind: 'text', user: senderOf(from), text, replyTo };
  }

  return {
    longestText: LONGEST_TEXT,
    async send(user, message) {
      const { text, options } = contentOf(message);
      const whole = { ...options, disable_notification: message.isQuiet };
      return String((await paced(() => api.sendMessage(Number(user), text, whole, inTime()))).message_id);
    },
    async edit(user, id, message) {
      const { text, options } = contentOf(message);
      const whole = { reply_markup: { inline_keyboard: [] }, ...options };
      await paced(() => api.editMessageText(Number(user), Number(id), text, whole, inTime()));
    },
    async removeButtons(user, id) {
      await paced(() => api.editMessageReplyMarkup(Number(user), Number(id), {}, inTime()));
    },
    offerCommands: (commands) => void api.setMyCommands(commands, {}, inTime()).catch(() => undefined),
    listen: (onIncoming) =>
      pollUpdates({ api, link, stop, report: (problem) => report('reading', problem) }, async (update) => {
        const incoming = incomingOf(update);
        if (incoming) await onIncoming(incoming);
      }),
  };
}
