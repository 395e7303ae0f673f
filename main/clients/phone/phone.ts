// The founder's phone as a client of the gate: who is listened to, and where each message and press goes.
import type { GateClient } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { PhoneLink } from '../../protocol/phone-link.ts';
import { visible } from '../../protocol/text.ts';
import { logError } from '../../system/log.ts';
import { CardMessages } from './card-messages.ts';
import { Chat } from './chat.ts';
import { CHAT_COMMANDS, chatCommands, haltText, HELP } from './commands.ts';
import { sendDaily } from './daily.ts';
import type { Incoming, Messenger } from './messenger.ts';

const GONE = 'That is no longer waiting, so nothing was done.';
const START = /^\/start(?:@\w+)?\s+([\w-]+)\s*$/;

/** A tripwire or an agent may halt everything while the founder is away, and nothing else would say so until morning. */
function tellOfHalts(chat: Chat, gate: GateClient, gateName: string): () => void {
  let known = gate.invoke('status', {}).then(({ halt }) => halt?.at, logError);
  async function look(before: unknown): Promise<number | undefined> {
    const { halt } = await gate.invoke('status', {});
    if (halt && halt.at !== before && !halt.by.startsWith('the founder'))
      void chat.say(`All agents on ${gateName} are stopped. ${haltText(halt)}`);
    return halt?.at;
  }
  return () => void (known = known.then(look).catch(logError));
}

function converse(chat: Chat, gate: GateClient, link: PhoneLink): (incoming: Incoming) => Promise<void> {
  const cards = new CardMessages(chat, gate, link);
  const commands = chatCommands(chat, gate, link.gateName);
  const lookForHalt = tellOfHalts(chat, gate, link.gateName);
  const unsubscribe = gate.subscribe((event) => {
    cards.hear(event);
    if (event.type === 'receipt' && event.receipt.decision === 'halt') lookForHalt();
  });
  chat.stop.addEventListener('abort', unsubscribe);
  void cards.run();
  void sendDaily(link, gate, commands.today, chat.stop);

  async function keepNote(messageId: string, text: string): Promise<string> {
    const card = cards.cardIn(messageId);
    if (!card) return 'That is not a waiting card, so your note went nowhere.';
    if (card.kind !== 'call' || card.queued) return 'No agent waits for that card, so it takes no note.';
    const earlier = await gate.invoke('cards.note', { id: card.id });
    await gate.invoke('cards.keepNote', { id: card.id, note: `${earlier} ${text}`.trim() });
    return 'Noted. The agent gets it with your answer, so press Approve or Deny.';
  }

  async function press({ data, messageId }: Extract<Incoming, { kind: 'press' }>): Promise<string> {
    const onPress = chat.pressOf(data);
    if (onPress) return onPress(messageId);
    if (!cards.cardIn(messageId) && !cards.willEdit(messageId))
      chat.messenger.removeButtons(chat.user, messageId).catch(() => undefined);
    return GONE;
  }

  return async (incoming) => {
    if (incoming.kind === 'press') return incoming.acknowledge(await press(incoming).catch(messageOf));
    const { text, replyTo } = incoming;
    // A note may begin with a path, so in a reply only the bot's own commands count as such.
    const isCommand = CHAT_COMMANDS.some(({ command }) =>
      new RegExp(`^\\s*/${command}(?![^\\s@])`, 'i').test(text),
    );
    if (replyTo === undefined || isCommand) return commands.obey(text);
    const notKept = (error: unknown): string => `Your note was not kept. ${visible(messageOf(error))}`;
    void chat.say(await keepNote(replyTo, text).catch(notKept));
  };
}

/** Runs until `stop` is aborted. Anyone but the paired user is ignored, and learns nothing. */
export function runPhone(link: PhoneLink, messenger: Messenger, stop: AbortSignal): Promise<void> {
  let session: { chat: Chat; hear: ReturnType<typeof converse> } | undefined;

  function begin(): void {
    const founder = link.founder();
    if (!founder) return;
    const chat = new Chat(messenger, founder.user, stop);
    session = { chat, hear: converse(chat, founder.gate, link) };
  }

  function pair(incoming: Incoming): void {
    const code = incoming.kind === 'text' && START.exec(incoming.text)?.[1];
    if (!code || !link.pair(code, incoming.user)) return;
    begin();
    messenger.offerCommands(CHAT_COMMANDS);
    void session?.chat.say({
      passages: [
        { style: 'heading', text: `Paired with Countersign on ${link.gateName}.` },
        { style: 'own', text: `Cards will come here, with Approve and Deny.\n${HELP}` },
      ],
    });
  }

  begin();
  return messenger.listen(async (incoming) => {
    if (incoming.user.id === session?.chat.user) return session.hear(incoming);
    if (incoming.kind === 'press') incoming.acknowledge();
    else if (!session) pair(incoming);
  });
}
