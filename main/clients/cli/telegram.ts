import { Option } from 'commander';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { renderUnicodeCompact } from 'uqr';
import type { Invitation } from '../../protocol/devices.ts';
import { Refusal } from '../../protocol/errors.ts';
import { TELEGRAM_SEES, type PhoneSettings, type PhoneStatus } from '../../protocol/phone.ts';
import { decodeText } from '../../protocol/text.ts';
import { startAdvice, withRunningGate } from './gate-in-terminal.ts';
import { show, type AddCommands, type JsonFlag, type LocalShell } from './shell.ts';
import { standardInput } from './standard-input.ts';

const PROMPT =
  'In Telegram, send /newbot to @BotFather, and make a bot that is only for Countersign.\nPaste its token here (it is not shown): ';

/** Typed at a terminal, it is not echoed. */
export async function readBotToken(): Promise<string> {
  if (!isatty(0)) return decodeText(await buffer(standardInput()));
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: standardInput(), output: nowhere, terminal: true });
  process.stderr.write(PROMPT);
  try {
    for await (const line of lines) if (line.trim()) return line;
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
  throw new Refusal('cancelled', 'No token was given.');
}

export async function connectBot(shell: LocalShell, token: string): Promise<Invitation> {
  const { offer } = await shell.invoke('phone.offer', { token });
  return shell.invoke('phone.connect', { offer });
}

/** What to do with a bot's link. The code's colours are fixed, because a camera may not read one that is inverted. */
export function phoneAdvice({ link }: Invitation): string[] {
  const code = process.stderr.isTTY ? renderUnicodeCompact(link, { border: 2 }).split('\n') : [];
  return [
    ...code.map((row) => `\x1b[97;40m${row}\x1b[0m`),
    'Open that link on your phone within ten minutes, and press Start. Whoever does so first gets your cards.',
    TELEGRAM_SEES,
  ];
}

function describePhone({ bot, device, problem, settings }: PhoneStatus): string[] {
  if (!bot) return ['No bot is connected. Run `countersign telegram connect`.'];
  return [
    device ? `@${bot} sends cards to ${device}.` : `Nobody has opened the link to @${bot} yet.`,
    ...(problem ? [`Cards are not getting through. ${problem}`] : []),
    settings.when === 'always'
      ? 'Every card is sent.'
      : 'Cards are sent only while you are away from the desk.',
    settings.daily_at
      ? `The daily summary is sent at ${settings.daily_at}, in the policy's time zone.`
      : 'No daily summary is sent.',
  ];
}

export const addTelegramCommands: AddCommands<LocalShell> = (parent, shell) => {
  const telegram = parent.subcommand('telegram', 'answer cards on your phone, through a bot of your own');
  telegram.command('status', { isDefault: true }).shows(
    () => shell.invoke('phone.status', {}),
    describePhone,
    ({ problem }) => problem,
  );
  telegram
    .subcommand(
      'connect',
      "read a bot's token from standard input, ask the founder, and print the link that pairs a phone",
    )
    .withJson()
    .action(async (options: JsonFlag) => {
      const token = await readBotToken();
      const invitation = await withRunningGate(shell, () => connectBot(shell, token));
      show(shell, options, invitation, () => [invitation.link]);
      console.error([...phoneAdvice(invitation), ...(await startAdvice(shell))].join('\n'));
    });
  telegram
    .subcommand('settings', 'choose when cards and the daily summary are sent')
    .addOption(
      new Option('--when <when>', 'always, or only when you are away from the desk').choices([
        'always',
        'away',
      ]),
    )
    .option('--daily <time>', "such as 07:30, in the policy's time zone; or off")
    .shows(async ({ when, daily }: { when?: PhoneSettings['when']; daily?: string }) => {
      const dailyAt = daily === 'off' ? null : daily?.padStart(5, '0');
      if (when ?? daily) await shell.invoke('phone.configure', { when, daily_at: dailyAt });
      return shell.invoke('phone.status', {});
    }, describePhone);
  telegram.subcommand('disconnect', "revoke the phone, and forget the bot's token").says(async () => {
    await shell.invoke('phone.disconnect', {});
    return "The phone is revoked, and the bot's token is deleted.";
  });
};
