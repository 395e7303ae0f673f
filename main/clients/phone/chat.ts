// The bot's chat with the founder: the buttons that are good, and answers that are sent again until they arrive.
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../protocol/errors.ts';
import { MINUTE, SECOND } from '../../protocol/text.ts';
import { backoff, pause } from '../../system/backoff.ts';
import { Undeliverable, type Message, type Messenger } from './messenger.ts';

export const LONGEST_RETRY_PAUSE = 15 * SECOND;
/** An answer that is later than this would describe a state that has long passed. */
const ANSWERS_KEEP = 10 * MINUTE;

/** Gives the words that are shown on the pressed button's screen. */
type OnPress = (messageId: string) => Promise<string>;

export class Chat {
  readonly messenger: Messenger;
  readonly user: string;
  readonly stop: AbortSignal;
  readonly #presses = new Map<string, OnPress>();

  constructor(messenger: Messenger, user: string, stop: AbortSignal) {
    this.messenger = messenger;
    this.user = user;
    this.stop = stop;
  }

  /** A button's data is random and means nothing by itself, so a press from before a restart can answer no later card. */
  offer(choices: Record<string, OnPress | undefined>): Pick<Message, 'buttons'> & { withdraw(): void } {
    const buttons = Object.entries(choices).flatMap(([label, onPress]) => {
      const data = randomUUID();
      if (onPress) this.#presses.set(data, onPress);
      return onPress ? { label, data } : [];
    });
    return { buttons, withdraw: () => buttons.forEach(({ data }) => this.#presses.delete(data)) };
  }

  /** Undefined for a button that is not good any more. */
  pressOf(data: string): OnPress | undefined {
    return this.#presses.get(data);
  }

  /** Resolves to whether it was sent. */
  say(message: Message | string): Promise<boolean> {
    return this.#deliver(() => this.messenger.send(this.user, asMessage(message)));
  }

  reword(messageId: string, text: string): Promise<boolean> {
    return this.#deliver(() => this.messenger.edit(this.user, messageId, asMessage(text)));
  }

  async #deliver(attempt: () => Promise<unknown>): Promise<boolean> {
    const deadline = Date.now() + ANSWERS_KEEP;
    for (let failures = 1; !this.stop.aborted && Date.now() < deadline; failures++) {
      try {
        await attempt();
        return true;
      } catch (error) {
        if (error instanceof Undeliverable) {
          console.error(`A message to the phone was refused: ${messageOf(error)}`);
          return false;
        }
        await pause(backoff(failures, LONGEST_RETRY_PAUSE), this.stop);
      }
    }
    return false;
  }
}

const asMessage = (message: Message | string): Message =>
  typeof message === 'string' ? { passages: [{ style: 'prose', text: message }] } : message;
