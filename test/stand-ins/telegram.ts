// Telegram's Bot API on loopback, as https://core.telegram.org/bots/api describes it, for one bot. grammY's types check
// what it takes and gives. It is also a proxy that refuses every other address, so a program that is pointed at it can
// reach nothing else.
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { ApiMethods, Chat, Message, Opts, Update, User, UserFromGetMe } from 'grammy/types';

export type Telegram = Awaited<ReturnType<typeof startTelegram>>;
export type BotMessage = Message.TextMessage;

export const BOT_TOKEN = '123456:not-a-real-token';
const BOT = { id: 123456, is_bot: true, first_name: 'Agent', username: 'agent_bot' } as UserFromGetMe;
const LONGEST = { text: 4096, callbackData: 64, callbackAnswer: 200 };

type Method =
  | 'getMe'
  | 'getUpdates'
  | 'getWebhookInfo'
  | 'deleteWebhook'
  | 'sendMessage'
  | 'editMessageText'
  | 'editMessageReplyMarkup'
  | 'answerCallbackQuery';
type Result<Name extends Method> = ReturnType<ApiMethods[Name]>;
type Handlers = {
  [Name in Method]: (given: Opts<Name>, hangUp: AbortSignal) => Result<Name> | Promise<Result<Name>>;
};
type Content = Pick<
  Opts<'sendMessage'>,
  'text' | 'parse_mode' | 'entities' | 'link_preview_options' | 'reply_markup'
>;

export class ApiError extends Error {
  readonly code: number;
  readonly retryAfter?: number;

  constructor(code: number, description: string, retryAfter?: number) {
    super(description);
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

const badRequest = (cause: string) => new ApiError(400, `Bad Request: ${cause}`);
const userOf = (id: number): User => ({ id, is_bot: false, first_name: `User ${id}` });
/** A private chat has its user's id, and a group a negative one. */
const chatOf = (id: number): Chat.PrivateChat | Chat.GroupChat =>
  id > 0 ? { id, type: 'private', first_name: `User ${id}` } : { id, type: 'group', title: 'Office' };

/** In a form or a query, whatever is not text is written as JSON. */
async function parametersOf(request: IncomingMessage, query: URLSearchParams): Promise<object> {
  const body = await readText(request);
  if (request.headers['content-type']?.includes('json')) return JSON.parse(body);
  const isText = (key: string, value: string) => key === 'text' || !/^(?:[[{\d-]|true$|false$)/.test(value);
  const fields = [...query, ...new URLSearchParams(body)];
  return Object.fromEntries(
    fields.map(([key, value]) => [key, isText(key, value) ? value : JSON.parse(value)]),
  );
}

/** What a reader sees. In MarkdownV2 a backslash only escapes the next character. */
function shown({
  text: given = '',
  parse_mode,
  entities,
  link_preview_options,
  reply_markup: markup,
}: Content) {
  const text = (parse_mode === 'MarkdownV2' ? given.replace(/\\(.)/g, '$1') : given).trim();
  if (!text) throw badRequest('message text is empty');
  if (text.length > LONGEST.text) throw badRequest('message is too long');
  if (!text.isWellFormed()) throw badRequest('strings must be encoded in UTF-8');
  if (entities?.some(({ offset, length }) => length < 1 || offset + length > given.length))
    throw badRequest("can't parse entities");
  const reply_markup = markup && 'inline_keyboard' in markup ? markup : undefined;
  const data = reply_markup?.inline_keyboard
    .flat()
    .map((button) => ('callback_data' in button ? button.callback_data : ''));
  if (data?.some((each) => Buffer.byteLength(each) > LONGEST.callbackData))
    throw badRequest('BUTTON_DATA_INVALID');
  return { text, entities, link_preview_options, reply_markup };
}

export async function startTelegram() {
  const arrivals = new EventEmitter();
  /** What the bot has sent, edits included. */
  const sent: { chat: number; text: string }[] = [];
  /** The bot's messages as they stand now. */
  const messages: BotMessage[] = [];
  /** What the bot answered to each press. */
  const pressAnswers = new Map<string, string | undefined>();
  const requests: { method: string; at: number }[] = [];
  const state = {
    webhook: '',
    lastUpdate: 0,
    /** Gives the error with which a method is to be refused, if any. */
    refuse: (() => undefined) as (method: string) => ApiError | undefined,
    /** Every connection is dropped. */
    isDown: false,
  };
  let updates: Update[] = [];
  let lastMessage = 0;
  let poller: AbortController | undefined;

  const newMessage = (from: User, chat: number) => ({
    message_id: ++lastMessage,
    date: Math.floor(Date.now() / 1000),
    from,
    chat: chatOf(chat),
  });

  function deliver(update: Omit<Update, 'update_id'>): Update {
    const numbered = { ...update, update_id: ++state.lastUpdate };
    updates.push(numbered);
    arrivals.emit('update');
    return numbered;
  }

  function edit(place: { chat_id?: number | string; message_id?: number }, change: Partial<BotMessage>) {
    const message = messages.find(
      ({ message_id, chat }) => message_id === place.message_id && chat.id === place.chat_id,
    );
    if (!message) throw badRequest('message to edit not found');
    if (JSON.stringify({ ...message, ...change }) === JSON.stringify(message))
      throw badRequest('message is not modified');
    return Object.assign(message, change, { edit_date: Math.floor(Date.now() / 1000) });
  }

  const handlers: Handlers = {
    getMe: () => BOT,
    /** An update stays until a request's offset passes it. With none to give, the request waits for one. */
    async getUpdates({ offset = 0, timeout = 0 }, hangUp) {
      if (state.webhook)
        throw new ApiError(409, "Conflict: can't use getUpdates method while webhook is active");
      poller?.abort();
      updates = updates.filter(({ update_id }) => update_id >= offset);
      if (updates.length > 0 || timeout === 0) return updates;
      const own = (poller = new AbortController());
      const signal = AbortSignal.any([hangUp, own.signal, AbortSignal.timeout(timeout * 1000)]);
      await once(arrivals, 'update', { signal }).catch(() => undefined);
      if (poller === own) poller = undefined;
      if (own.signal.aborted) throw new ApiError(409, 'Conflict: terminated by other getUpdates request');
      return updates;
    },
    getWebhookInfo: () => ({
      url: state.webhook,
      has_custom_certificate: false,
      pending_update_count: updates.length,
    }),
    deleteWebhook({ drop_pending_updates: drops }) {
      if (drops) updates = [];
      state.webhook = '';
      return true;
    },
    sendMessage(given) {
      const message = { ...shown(given), ...newMessage(BOT, Number(given.chat_id)) };
      messages.push(message);
      sent.push({ chat: message.chat.id, text: message.text });
      return message;
    },
    editMessageText(given) {
      const message = edit(given, shown(given as Content));
      sent.push({ chat: message.chat.id, text: message.text });
      return message;
    },
    editMessageReplyMarkup: (given) => edit(given, { reply_markup: given.reply_markup }),
    answerCallbackQuery({ callback_query_id: id, text }) {
      if ((text?.length ?? 0) > LONGEST.callbackAnswer) throw badRequest('MESSAGE_TOO_LONG');
      pressAnswers.set(id, text);
      return true;
    },
  };

  function answer(method: string, parameters: object, hangUp: AbortSignal): unknown {
    requests.push({ method, at: performance.now() });
    const refusal = state.refuse(method);
    if (refusal) throw refusal;
    const [, handle] =
      Object.entries(handlers).find(([name]) => name.toLowerCase() === method.toLowerCase()) ?? [];
    if (handle) return handle(parameters as never, hangUp);
    if (/^(set|delete|sendChatAction)/i.test(method)) return true;
    throw new ApiError(404, 'Not Found');
  }

  const server = createServer(async (request, response) => {
    if (state.isDown) return void response.destroy();
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort()).setHeader('Content-Type', 'application/json');
    try {
      // A request through a proxy names a whole address.
      const { origin, pathname, searchParams } = new URL(request.url!, url);
      if (origin !== url) throw new ApiError(403, 'Forbidden');
      const [, bot, method = ''] = decodeURIComponent(pathname).split('/');
      if (bot !== `bot${BOT_TOKEN}`) throw new ApiError(401, 'Unauthorized');
      const result = await answer(method, await parametersOf(request, searchParams), hangUp.signal);
      response.end(JSON.stringify({ ok: true, result }));
    } catch (error) {
      const { code = 400, message: description, retryAfter } = error as ApiError;
      const parameters = retryAfter && { retry_after: retryAfter };
      response
        .writeHead(Number(code) || 400)
        .end(JSON.stringify({ ok: false, error_code: code, description, parameters }));
    }
  });
  server.on('connect', (_, socket) =>
    socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    sent,
    messages,
    pressAnswers,
    requests,
    state,
    /** Whether the bot is waiting for messages. */
    isPolled: () => poller !== undefined,

    /** A person writes to the bot: in private, unless a group is given. */
    write(user: number, text: string, chat = user, replyTo?: BotMessage) {
      const [command] = /^\/[\w@]+/.exec(text) ?? [];
      const entities = command
        ? [{ type: 'bot_command' as const, offset: 0, length: command.length }]
        : undefined;
      const reply_to_message = replyTo && { ...replyTo, reply_to_message: undefined };
      return deliver({ message: { ...newMessage(userOf(user), chat), text, entities, reply_to_message } });
    },

    /** A person presses a button of `message`, which may be a copy from before an edit. Gives the press's id. */
    press(user: number, message: BotMessage, label: string) {
      const button = message.reply_markup?.inline_keyboard.flat().find(({ text }) => text === label);
      if (!button || !('callback_data' in button)) throw new Error(`That message has no button ${label}.`);
      const id = `press-${state.lastUpdate}`;
      deliver({
        callback_query: { id, from: userOf(user), message, chat_instance: '1', data: button.callback_data },
      });
      return id;
    },

    /** As when the bot ends before its next request has confirmed an update. */
    deliverAgain: (update: Update) => void updates.unshift(update),

    setDown(isDown: boolean) {
      state.isDown = isDown;
      if (isDown) server.closeAllConnections();
    },

    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
