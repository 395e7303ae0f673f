// What the phone's client needs of a messaging service. clients/telegram fills it, and another service could.

/**
 * `own` is Countersign's words alone, so a command in it may be made tappable. Any other may hold an agent's words, of
 * which nothing may become a link, a mention or a command.
 */
export interface Passage {
  style: 'heading' | 'prose' | 'code' | 'own';
  text: string;
}

export interface Message {
  /** One under the other. */
  passages: Passage[];
  /** `data` comes back with a press. It is at most 64 ASCII characters. */
  buttons?: { label: string; data: string }[];
  /** It makes no sound. */
  isQuiet?: boolean;
}

interface Sender {
  id: string;
  name: string;
}

/** Only what comes from a private chat with the bot. */
export type Incoming = { user: Sender } & (
  | { kind: 'text'; text: string; replyTo?: string }
  | { kind: 'press'; data: string; messageId: string; acknowledge(text?: string): void }
);

/** The service will never take this message, so there is no use in sending it again. */
export class Undeliverable extends Error {}

/** Its methods keep to the service's limits on pace, and reject when the service cannot be reached. */
export interface Messenger {
  /** Of a message's passages together, with a line break between each two. */
  readonly longestText: number;
  /** Gives the message's id. */
  send(user: string, message: Message): Promise<string>;
  edit(user: string, messageId: string, message: Message): Promise<void>;
  removeButtons(user: string, messageId: string): Promise<void>;
  /** Lists the bot's commands in the chat's menu, if it can. */
  offerCommands(commands: { command: string; description: string }[]): void;
  /** Hands over what arrives, one at a time and in order, until the client is stopped. It outlasts any outage. */
  listen(onIncoming: (incoming: Incoming) => Promise<void>): Promise<void>;
}
