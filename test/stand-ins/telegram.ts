// Telegram's Bot API on loopback, as https://core.telegram.org/bots/api describes it, for one bot.
// It is also a proxy that refuses every other address, so a program that is pointed at it can reach nothing else.
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

export type Telegram = Awaited<ReturnType<typeof startTelegram>>;

export const BOT_TOKEN = '123456:not-a-real-token';
const BOT = { id: 123456, is_bot: true, first_name: 'Agent', username: 'agent_bot' };
const LONGEST_TEXT = 4096;

type Parameters = Record<string, string | undefined>;

class ApiError extends Error {
  readonly code: number;

  constructor(code: number, description: string) {
    super(description);
    this.code = code;
  }
}

/** A private chat has its user's id, and a group a negative one. */
const chatOf = (id: number) => (id > 0 ? { id, type: 'private' } : { id, type: 'group', title: 'Office' });

async function parametersOf(request: IncomingMessage, query: URLSearchParams): Promise<Parameters> {
  const body = await readText(request);
  const isJson = request.headers['content-type']?.includes('json');
  return {
    ...Object.fromEntries(query),
    ...(isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body))),
  };
}

/** What a reader sees. In MarkdownV2 a backslash only escapes the next character. */
function shownText({ text = '', parse_mode }: Parameters): string {
  const shown = parse_mode === 'MarkdownV2' ? text.replace(/\\(.)/g, '$1') : text;
  if (!shown.trim()) throw new ApiError(400, 'Bad Request: message text is empty');
  if (shown.length > LONGEST_TEXT) throw new ApiError(400, 'Bad Request: message is too long');
  return shown;
}

export async function startTelegram() {
  const arrivals = new EventEmitter();
  /** What the bot has sent, edits included. */
  const sent: { chat: number; text: string }[] = [];
  let updates: { update_id: number; message: object }[] = [];
  let [lastUpdate, lastMessage, polling] = [0, 0, 0];

  const message = (from: object, chat: number, text: string, id = ++lastMessage) => ({
    message_id: id,
    date: Math.floor(Date.now() / 1000),
    from,
    chat: chatOf(chat),
    text,
  });

  function post(parameters: Parameters, id?: number) {
    const [chat, text] = [Number(parameters.chat_id), shownText(parameters)];
    sent.push({ chat, text });
    return message(BOT, chat, text, id);
  }

  /** An update stays until a request's offset passes it. With none to give, the request waits for one. */
  async function getUpdates({ offset, timeout }: Parameters, hangUp: AbortSignal) {
    updates = updates.filter(({ update_id }) => update_id >= Number(offset ?? 0));
    if (updates.length === 0 && Number(timeout) > 0) {
      polling++;
      const signal = AbortSignal.any([hangUp, AbortSignal.timeout(Number(timeout) * 1000)]);
      await once(arrivals, 'update', { signal }).catch(() => undefined);
      polling--;
    }
    return updates;
  }

  function answer(method: string, parameters: Parameters, hangUp: AbortSignal): unknown {
    switch (method.toLowerCase()) {
      case 'getme':
        return BOT;
      case 'getupdates':
        return getUpdates(parameters, hangUp);
      case 'getwebhookinfo':
        return { url: '', has_custom_certificate: false, pending_update_count: updates.length };
      case 'deletewebhook':
        if (String(parameters.drop_pending_updates).toLowerCase() === 'true') updates = [];
        return true;
      case 'sendmessage':
        return post(parameters);
      case 'editmessagetext':
        return post(parameters, Number(parameters.message_id));
      default:
        if (/^(set|delete|sendChatAction)/i.test(method)) return true;
        throw new ApiError(404, 'Not Found');
    }
  }

  const server = createServer(async (request, response) => {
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
      const { code = 400, message: description } = error as ApiError;
      response
        .writeHead(Number(code) || 400)
        .end(JSON.stringify({ ok: false, error_code: code, description }));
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
    /** Whether the bot is waiting for messages. */
    isPolled: () => polling > 0,

    /** A person writes to the bot: in private, unless a group is given. */
    write(user: number, text: string, chat = user) {
      const [command] = /^\/[\w@]+/.exec(text) ?? [];
      const entities = command && { entities: [{ type: 'bot_command', offset: 0, length: command.length }] };
      const from = { id: user, is_bot: false, first_name: `User ${user}` };
      updates.push({ update_id: ++lastUpdate, message: { ...message(from, chat, text), ...entities } });
      arrivals.emit('update');
    },

    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
