// What the founder can type in the bot's chat.
import type { GateClient } from '../../protocol/client.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { Stop } from '../../protocol/halt.ts';
import type { Status } from '../../protocol/status.ts';
import { ago, clip, formatMoney, listOf, MINUTE, plural, visible } from '../../protocol/text.ts';
import { todayLines } from '../../protocol/wording/today.ts';
import type { Chat } from './chat.ts';
import type { Message, Passage } from './messenger.ts';
import { paginate } from './pages.ts';

export const CHAT_COMMANDS = [
  { command: 'halt', description: 'Stop every agent now' },
  { command: 'status', description: 'How things stand' },
  { command: 'today', description: 'The last 24 hours' },
  { command: 'resume', description: 'Let agents work again, after one more question' },
];

export const HELP = CHAT_COMMANDS.map(({ command, description }) => `/${command} – ${description}`).join(
  '\n',
);

const RESUME_QUESTION_SPAN = 2 * MINUTE;
const TODAY_LINES = 5;
const TODAY_PAGES = 3;
const MOST_ROLES = 10;

export const haltText = ({ by, at, reason }: Stop): string =>
  visible(`Halted by ${by} ${ago(Date.now() - at)}${reason ? `: ${reason}` : '.'}`);

function statusLines({ halt, outage, unsavedStop, waiting, paused, notices, roles }: Status): string[] {
  const spenders = roles.filter(({ spentToday }) => Number(spentToday) > 0).slice(0, MOST_ROLES);
  return [
    ...(halt ? [haltText(halt)] : []),
    ...(outage ? [`Every call is being denied, because no receipt can be stored: ${outage.cause}.`] : []),
    ...(unsavedStop ? ['A restart would undo the last halt, pause or revocation.'] : []),
    ...(paused.length > 0 ? [clip(`Paused: ${listOf(paused.map(({ role }) => role))}.`, 500)] : []),
    waiting > 0 ? `${plural(waiting, 'card is', 'cards are')} waiting.` : 'No card is waiting.',
    ...spenders.map(
      ({ name, spentToday, currency }) =>
        `${name} has spent or reserved ${formatMoney(spentToday, currency)} today.`,
    ),
    ...(notices.length > 0
      ? [`${plural(notices.length, 'notice is', 'notices are')} unread at the desk.`]
      : []),
  ];
}

export function chatCommands(chat: Chat, gate: GateClient, gateName: string) {
  const headed = (heading: string, lines: string[]): Message => ({
    passages: [
      { style: 'heading', text: heading },
      ...lines.map((line): Passage => ({ style: 'prose', text: visible(line) })),
    ],
  });
  let resumeQuestion: ReturnType<Chat['offer']> | undefined;

  async function halt(reason: string): Promise<void> {
    const caveats = await gate.invoke('halt', { reason }).then(
      () => [],
      (error: unknown) => {
        if (error instanceof Refusal && error.code === 'not_saved') return [error.message];
        throw new Error(`Agents were NOT halted. ${messageOf(error)}`);
      },
    );
    void chat.say(headed(`All agents are halted on ${gateName}.`, caveats));
  }

  async function status(): Promise<void> {
    const now = await gate.invoke('status', {});
    void chat.say(
      headed(`Countersign on ${gateName} is ${now.halted ? 'halted' : 'running'}.`, statusLines(now)),
    );
  }

  /** Resolves to whether all of it was sent. */
  async function today(): Promise<boolean> {
    const lines = todayLines(await gate.invoke('today.summary', {}), TODAY_LINES);
    const passages = lines.map(({ text, isHeading }): Passage => ({
      style: isHeading ? 'heading' : 'prose',
      text,
    }));
    const heading: Passage = { style: 'heading', text: `Today on ${gateName}` };
    for (const page of paginate([heading, ...passages], chat.messenger.longestText, TODAY_PAGES))
      if (!(await chat.say({ passages: page }))) return false;
    return true;
  }

  /** The question is about one halt, so a late press cannot lift a later one. */
  async function resume(): Promise<void> {
    const { halt: stop, paused } = await gate.invoke('status', {});
    const pauses = paused.length > 0 ? ' Paused roles are resumed at the desk.' : '';
    if (!stop) return void chat.say(`Agents are not halted.${pauses}`);
    const askedAt = Date.now();
    const answering = (answer: () => Promise<string>) => async (messageId: string) => {
      resumeQuestion?.withdraw();
      const text = await answer();
      void chat.reword(messageId, text);
      return text;
    };
    resumeQuestion?.withdraw();
    resumeQuestion = chat.offer({
      Resume: answering(async () => {
        if (Date.now() - askedAt > RESUME_QUESTION_SPAN)
          return 'That question is too old, so nothing was resumed.';
        const { halt: present } = await gate.invoke('status', {});
        if (present && present.at !== stop.at)
          return 'Agents have been halted again since, so nothing was resumed.';
        await gate.invoke('resume', {});
        return `Resumed. Agents may work on ${gateName}.${pauses}`;
      }),
      Cancel: answering(async () => 'Nothing was resumed.'),
    });
    const question = headed(`Resume all agents on ${gateName}?`, [haltText(stop)]);
    void chat.say({ ...question, buttons: resumeQuestion.buttons });
  }

  const sayFailure = (error: unknown): void => void chat.say(visible(messageOf(error)));

  /** A phone's keyboard may capitalise a command, and a menu may add the bot's name to it. */
  async function obey(text: string): Promise<void> {
    const [, name = '', rest = ''] = /^\s*\/(\w+)(?:@\w+)?\s*(.*)$/s.exec(text) ?? [];
    switch (name.toLowerCase()) {
      case 'halt':
        return halt(rest).catch(sayFailure);
      case 'status':
        return status().catch(sayFailure);
      case 'resume':
        return resume().catch(sayFailure);
      case 'today':
        // It can take seconds, and a halt must not wait behind it.
        return void today().catch(sayFailure);
      default:
        void chat.say({
          passages: [
            { style: 'own', text: `Nothing was done. Reply to a card to add a note, or send:\n${HELP}` },
          ],
        });
    }
  }

  return { obey, today };
}
