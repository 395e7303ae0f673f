import { createInterface } from 'node:readline';
import { raiserOf, type Card } from '../../engine/cards/card.ts';
import { messageOf } from '../../engine/errors.ts';
import { isAction } from '../../engine/receipts/receipt.ts';
import { formatMoney } from '../../engine/text/money.ts';
import { visible, visibleJson, visibleLines } from '../../engine/text/visible.ts';
import type { ServiceClient } from '../service/service.ts';
import { replayLines } from './replay-text.ts';

// A "y" that was on its way to a card that has just gone must not land on the next one.
const READING_TIME = 1000;
const HELP = 'Type y to approve, n [note] to deny, halt [reason], or resume.';

async function describe(founder: ServiceClient, card: Card): Promise<string> {
  const { diff } = await founder.invoke('cards.diff', { id: card.id });
  const lines = [card.title, ...card.warnings.map((warning) => `WARNING: ${visible(warning)}`)];
  if (card.kind === 'request') {
    lines.push(`Asked by ${card.askedBy}.`, ...card.lines.map(visible));
    const tried =
      card.policyText === undefined
        ? undefined
        : await founder.invoke('policy.preview', { text: card.policyText });
    if (tried?.ok) lines.push(...replayLines(tried));
  } else {
    const { profile, origin, workOrder, cwd, money, preview } = card;
    lines.push(
      visible([`Profile ${profile}`, origin, workOrder, cwd && `in ${cwd}`].filter(Boolean).join(' · ')),
    );
    if (money?.perDay)
      lines.push(
        `${formatMoney(money.spentToday, money.currency)} of ${formatMoney(money.perDay, money.currency)} used today.`,
      );
    if (preview) lines.push(visible(preview.action), ...(preview.argv ? [visibleJson(preview.argv)] : []));
    lines.push(...visibleJson(card.input, 2).split('\n'));
    if (card.masked) lines.push('What looks like a credential is masked. Only the window can reveal it.');
  }
  if (diff) lines.push(...visibleLines(diff).trimEnd().split('\n'));
  const deadline = card.expiresAt ? ` by ${new Date(card.expiresAt).toLocaleString()}` : '';
  return `\n${lines.map((line) => `│ ${line}`).join('\n')}\nApprove${deadline}? [y/n] `;
}

/** Shows cards one at a time, and takes the founder's answers. Returns the function that stops. */
export function answerCardsInTerminal(
  founder: ServiceClient,
  input: NodeJS.ReadableStream = process.stdin,
  output: NodeJS.WritableStream = process.stdout,
): () => void {
  const say = (text: string): void => void output.write(`${text}\n`);
  let shown: string | undefined;
  let readyAt = 0;
  // Askers take turns, so that a flood from one does not keep another's card out of sight until it expires.
  const lastTurns = new Map<string, number>();
  let turns = 0;
  const lastTurnOf = (card: Card): number => lastTurns.get(raiserOf(card)) ?? 0;
  let turn = Promise.resolve();
  const inTurn = (step: () => Promise<void>): void => {
    turn = turn.then(step).catch((error: unknown) => say(visibleLines(messageOf(error))));
  };

  async function showNext(): Promise<void> {
    const cards = await founder.invoke('cards.list', {});
    if (cards.some(({ id }) => id === shown)) return;
    if (shown) {
      say('\nThat card is no longer waiting.');
      readyAt = Date.now() + READING_TIME;
    }
    const [card] = cards.toSorted((first, second) => lastTurnOf(first) - lastTurnOf(second));
    shown = undefined;
    if (!card) return;
    output.write(await describe(founder, card));
    shown = card.id;
    lastTurns.set(raiserOf(card), ++turns);
  }

  async function obey(line: string, id: string | undefined): Promise<void> {
    const [, word = '', rest] = /^\s*(\S*)\s*(.*)$/.exec(line) ?? [];
    const choice = word.toLowerCase();
    const approve = ['y', 'yes', 'a', 'approve'].includes(choice);
    if (choice === 'halt' || choice === 'h') {
      return founder.invoke('halt', { reason: rest });
    }
    if (choice === 'resume') {
      return founder.invoke('resume', {});
    }
    if (!approve && !['n', 'no', 'd', 'deny'].includes(choice)) return say(HELP);
    if (id === undefined || id !== shown) return say('No card was waiting for that answer.');
    if (approve && Date.now() < readyAt) return say('This is a different card. Read it, then answer again.');
    shown = undefined;
    await founder.invoke('cards.answer', { id, approve, note: rest || undefined, surface: 'terminal' });
    say(approve ? 'Approved.' : 'Denied.');
  }

  const lines = createInterface({ input, terminal: false }).on('line', (line) => {
    const id = shown;
    inTurn(() => obey(line, id));
  });
  const unsubscribe = founder.subscribe((event) => {
    if (event.type === 'card-raised' || event.type === 'card-settled') inTurn(showNext);
    if (event.type !== 'receipt' || !isAction(event.receipt)) return;
    const { decision, reason = '' } = event.receipt;
    if (decision === 'halt')
      say(`\nAll agents are halted. ${visible(reason)}\nType resume to let them work.`);
    if (decision === 'resume') say('Resumed.');
  });
  inTurn(showNext);
  return () => {
    unsubscribe();
    lines.close();
  };
}
