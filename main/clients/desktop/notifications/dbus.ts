// Notifications on Linux, straight over D-Bus: Electron's own have no buttons there before version 44.8.
import { type Message as BusMessage, type MessageBus, messageType, sessionBus } from 'dbus-native';
import { readFile, writeFile } from 'node:fs/promises';
import { parseObject } from '../../../protocol/call.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { DESKTOP_ID } from '../desktop-entry.ts';
import type { Message, Notifier, Press, Reactions, BodySize, ShownNotification } from './notifier.ts';

const BUS = 'org.freedesktop.DBus';
const SERVICE = 'org.freedesktop.Notifications';
const PATH = '/org/freedesktop/Notifications';
const REPLY_MILLISECONDS = 5000;

// GNOME turns each line break into a space, so there a visible mark parts the lines.
const GNOME = 'gnome-shell';
const GNOME_SEPARATOR = ' • ';

// What each server shows of a body with its default settings. The protocol has no way to ask.
const BODY_SIZES = new Map<string, BodySize>([
  ['dunst', { columns: 31, lines: 17, monospace: true }],
  // Two of its 44 columns are left for the separator.
  [GNOME, { columns: 42, lines: 6 }],
  ['Plasma', { columns: 44, lines: 8 }],
  ['mako', { columns: 26, lines: 3, monospace: true }],
]);
const USUAL_SIZE: BodySize = { columns: 44, lines: 6 };

type Icons = Record<'card' | 'news', string>;

interface LiveNotification {
  offered: Map<string, Press>;
  reactions: Reactions;
  /** The server sends it just before a press. */
  activationToken?: string;
}

interface Server {
  /** Its unique name on the bus, which no other program can take or forge. */
  owner: string;
  capabilities: string[];
  bodySize: BodySize;
  lineSeparator: string;
  live: Map<number, LiveNotification>;
}

function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

// Without a `default` action, some servers give a plain click to the first button.
function actionsOf(message: Message): Map<string, Press> {
  return new Map([
    ['default', 'open'],
    ...message.buttons.map((name) => [name.toLowerCase(), name] as const),
  ]);
}

function timeoutOf({ expiresAt, buttons }: Message): number {
  if (expiresAt !== undefined) return Math.min(Math.max(1, Math.ceil(expiresAt - Date.now())), 2 ** 31 - 1);
  const [never, serversChoice] = [0, -1];
  return buttons.length > 0 ? never : serversChoice;
}

export class DbusNotifier implements Notifier {
  readonly #icons: Icons;
  readonly #liveFile: string;
  readonly #raiseWindow?: (activationToken: string) => void;
  #noting = Promise.resolve();
  #busId = '';
  #bus?: MessageBus;
  #server?: Server;
  readonly #resetListeners: (() => void)[] = [];
  /** Server changes are looked into one at a time, in order. */
  #changes = Promise.resolve();

  /**
   * `liveFile` is where the ids of the notifications on screen are noted. `raiseWindow` follows a press that opens
   * the window, if the server sent a token with it.
   */
  constructor(icons: Icons, liveFile: string, raiseWindow?: (activationToken: string) => void) {
    this.#raiseWindow = raiseWindow;
    this.#icons = icons;
    this.#liveFile = liveFile;
  }

  get ability(): Notifier['ability'] {
    if (!this.#server) return 'none';
    return ['actions', 'body'].every((name) => this.#server?.capabilities.includes(name))
      ? 'buttons'
      : 'plain';
  }

  get bodySize(): BodySize {
    return this.#server?.bodySize ?? USUAL_SIZE;
  }

  /** Never rejects: with no bus or no server, `ability` stays `none`. */
  async connect(busAddress: string | undefined): Promise<void> {
    if (!busAddress) return;
    try {
      const bus = (this.#bus = sessionBus({ busAddress, timeout: REPLY_MILLISECONDS }));
      bus.connection.on('message', (message) => this.#hear(message));
      for (const ending of ['error', 'close']) {
        bus.connection.on(ending, () => {
          this.#bus = undefined;
          this.#adopt(undefined);
        });
      }
      this.#busId = await bus.invokeDbus<string>({ member: 'GetId' });
      await bus.addMatch(`type='signal',sender='${BUS}',member='NameOwnerChanged',arg0='${SERVICE}'`);
      await bus.addMatch(`type='signal',sender='${SERVICE}',interface='${SERVICE}'`);
    } catch (error) {
      console.error(`There are no notifications, so cards will open a window. ${messageOf(error)}`);
    }
    await this.wake();
  }

  async wake(): Promise<void> {
    if (this.#server || !this.#bus) return;
    try {
      // The bus starts the server in order to deliver any call.
      await this.#call(SERVICE, 'GetCapabilities');
      const ask = { member: 'GetNameOwner', signature: 's', body: [SERVICE] };
      await this.#ownerChanged(await this.#bus.invokeDbus<string>(ask));
    } catch {
      // A server that starts later is noticed by its name.
    }
  }

  show(message: Message, reactions: Reactions): ShownNotification {
    const server = this.#server;
    const id = this.#notify(server, message, 0).then(
      (given) => {
        server?.live.set(given, { offered: actionsOf(message), reactions });
        if (server) this.#noteLive(server);
        return given;
      },
      () => void reactions.failed(),
    );
    const whileLive = (action: (server: Server, id: number) => Promise<unknown>): void => {
      void id
        .then((given) => (given !== undefined && server?.live.has(given) ? action(server, given) : undefined))
        // The server has gone, and the notification with it.
        .catch(() => undefined);
    };
    return {
      delivered: id.then((given) => given !== undefined),
      reword: (next) => whileLive((current, given) => this.#notify(current, next, given)),
      withdraw: () =>
        whileLive(({ owner, live }, given) => {
          live.delete(given);
          return this.#call(owner, 'CloseNotification', 'u', [given]);
        }),
    };
  }

  onReset(listener: () => void): void {
    this.#resetListeners.push(listener);
  }

  async close(): Promise<void> {
    this.#resetListeners.length = 0;
    // The server answers in order, so two round trips see every pending notification shown and withdrawn.
    for (let trip = 0; trip < 2 && this.#server; trip++) {
      await this.#call(this.#server.owner, 'GetCapabilities').catch(() => undefined);
    }
    this.#bus?.connection.end();
  }

  async #call<Answer>(
    destination: string,
    member: string,
    signature = '',
    body: unknown[] = [],
  ): Promise<Answer> {
    if (!this.#bus) throw new Error('There is no session bus.');
    return this.#bus.invoke<Answer>({ destination, path: PATH, interface: SERVICE, member, signature, body });
  }

  async #notify(server: Server | undefined, message: Message, replaces: number): Promise<number> {
    if (!server) throw new Error('There is no notification server.');
    // A tag could hide part of a call. It is escaped for every server, since dunst renders markup without saying so.
    const body = escapeMarkup(message.body).replaceAll('\n', server.lineSeparator);
    const actions = [...actionsOf(message)].flatMap(([key, press]) => [
      key,
      press === 'open' ? 'Open' : press,
    ]);
    const hints = [
      ['urgency', ['y', message.urgent ? 2 : 1]],
      ['desktop-entry', ['s', DESKTOP_ID]],
    ];
    return this.#call(server.owner, 'Notify', 'susssasa{sv}i', [
      'Countersign',
      replaces,
      message.buttons.length > 0 ? this.#icons.card : this.#icons.news,
      message.title,
      body,
      actions,
      hints,
      timeoutOf(message),
    ]);
  }

  #hear({ type, sender, interface: source, member, body = [] }: BusMessage): void {
    if (type !== messageType.signal) return;
    if (sender === BUS && member === 'NameOwnerChanged' && body[0] === SERVICE) {
      void this.#ownerChanged(String(body[2]));
    }
    // INVARIANT: any program can address a signal to us, whatever the match rules say. Only the server's count.
    if (!this.#server || sender !== this.#server.owner || source !== SERVICE) return;
    const { live } = this.#server;
    // This waits for the reply that gives the notification's id, in case both arrive in one read.
    setImmediate(() => {
      const notification = live.get(Number(body[0]));
      if (!notification) return;
      if (member === 'ActivationToken') notification.activationToken = String(body[1]);
      if (member === 'ActionInvoked') this.#pressed(notification, String(body[1]));
      if (member === 'NotificationClosed') live.delete(Number(body[0]));
    });
  }

  #pressed({ offered, reactions, activationToken }: LiveNotification, key: string): void {
    const press = offered.get(key);
    if (press) reactions.pressed(press);
    if (activationToken && (press === 'open' || press === 'Review')) this.#raiseWindow?.(activationToken);
  }

  #ownerChanged(owner: string): Promise<void> {
    return (this.#changes = this.#changes.then(async () => {
      if (owner === this.#server?.owner) return;
      this.#adopt(owner ? await this.#describe(owner).catch(() => undefined) : undefined);
    }));
  }

  async #describe(owner: string): Promise<Server> {
    const [capabilities, [name = '']] = await Promise.all([
      this.#call<string[]>(owner, 'GetCapabilities'),
      this.#call<string[]>(owner, 'GetServerInformation').catch(() => []),
    ]);
    const showsEntities = name !== 'dunst' && !capabilities.includes('body-markup');
    await this.#withdrawLeftovers(owner);
    return {
      owner,
      capabilities,
      bodySize: { ...(BODY_SIZES.get(name) ?? USUAL_SIZE), showsEntities },
      lineSeparator: name === GNOME ? GNOME_SEPARATOR : '\n',
      live: new Map(),
    };
  }

  /** A bus's id and a unique name on it are never used again, so together they identify the server. */
  #noteLive({ owner, live }: Server): void {
    const note = JSON.stringify({ server: this.#busId + owner, ids: [...live.keys()] });
    this.#noting = this.#noting.then(() => writeFile(this.#liveFile, note)).catch(() => undefined);
  }

  /** Withdraws what a run that was killed left on screen, since its buttons lead nowhere. */
  async #withdrawLeftovers(owner: string): Promise<void> {
    const { server, ids } = parseObject(await readFile(this.#liveFile, 'utf8').catch(() => '')) ?? {};
    if (server !== this.#busId + owner || !Array.isArray(ids)) return;
    await Promise.allSettled(ids.map((id) => this.#call(owner, 'CloseNotification', 'u', [id])));
  }

  #adopt(server: Server | undefined): void {
    if (server === this.#server) return;
    this.#server = server;
    for (const listener of this.#resetListeners) listener();
  }
}
