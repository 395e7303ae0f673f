import { createInterface } from 'node:readline';
import type { Device } from '../../protocol/caller.ts';
import { raiserOf, type Card } from '../../protocol/card.ts';
import type { GateClient } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import { formatMoney, visible, visibleJson, visibleLines } from '../../protocol/text.ts';
import { runLabel, runName } from '../../protocol/wording/run-name.ts';
import { replayLines } from './replay-text.ts';
import { hasTerminal, standardInput } from './standard-input.ts';

// A "y" that was on its way to a card that has just gone must not land on the next one.
const READING_TIME = 1000;
const HELP =
  'Type y [note] to approve, n [note] to deny, r to reveal what is masked, halt [reason], or resume.';

/** A process with no terminal, such as one under a service manager, can show no card. */
export const terminalDevice = (): Device => ({ id: 'terminal', surfaces: hasTerminal() ? ['terminal'] : [] });

const isMasked = (card: Card): boolean => card.kind === 'call' && Boolean(card.masked);

async function describe(founder: GateClient, card: Card, reveal: boolean): Promise<string> {
  const { diff } = await founder.invoke('cards.diff', { id: card.id, reveal });
  const lines = [card.title, ...card.warnings.map((warning) => `WARNING: ${visible(warning)}`)];
  if (card.kind === 'request') {
    lines.push(`Asked by ${card.askedBy}.`, ...card.lines.map(visible));
    if (card.policyText !== undefined) {
      const tried = await founder.invoke('policy.preview', { text: card.policyText });
      if (tried.ok) lines.push(...replayLines(tried));
    }
  } else {
    const { profile, origin, workOrder, job, cwd, money, preview } = card;
    const run = workOrder && runLabel(runName({ workOrder, origin, job }));
    lines.push(visible([`Profile ${profile}`, origin, run].filter(Boolean).join(' · ')));
    if (cwd) lines.push(`In ${visible(cwd)}`);
    if (card.lastRun) lines.push(visible(card.lastRun));
    if (money?.perDay) {
      const [spent, limit] = [money.spentToday, money.perDay].map((sum) => formatMoney(sum, money.currency));
      lines.push(`${spent} of ${limit} used today.`);
    }
    if (preview) lines.push(visible(preview.action), ...(preview.argv ? [visibleJson(preview.argv)] : []));
    const input = reveal ? await founder.invoke('cards.reveal', { id: card.id }) : card.input;
    lines.push(...visibleJson(input, 2).split('\n'));
  }
  if (diff) lines.push(...visibleLines(diff).trimEnd().split('\n'));
  const deadline = card.expiresAt ? ` by ${new Date(card.expiresAt).toLocaleString()}` : '';
  const question =
    isMasked(card) && !reveal
      ? `What looks like a credential is masked. Reveal it to approve${deadline}, or deny? [r/n]`
      : `Approve${deadline}? [y/n]`;
  return `\n${lines.map((line) => `│ ${line}`).join('\n')}\n${question} `;
}

/** Shows cards one at a time, and takes the founder's answers. Returns the function that stops. */
export function answerCardsInTerminal(
  founder: GateClient,
  input: NodeJS.ReadableStream = standardInput(),
  output: NodeJS.WritableStream = process.stdout,
): () => void {
  const say = (text: string): void => void output.write(`${text}\n`);
  let shown: string | undefined;
  /** The shown card, while part of it is masked. Only a whole call can be approved. */
  let partlyShown: Card | undefined;
  /** A card cannot be answered until the terminal has taken all of it, which a stalled one does not. */
  let isWriting = false;
  let readyAt = 0;
  let haltedAt: number | undefined;
  // Askers take turns, so that a flood from one does not keep another's card out of sight until it expires.
  const lastTurns = new Map<string, number>();
  let turns = 0;
  const lastTurnOf = (card: Card): number => lastTurns.get(raiserOf(card)) ?? 0;
  let turn = Promise.resolve();
  const inTurn = (step: () => Promise<void>): void => {
    turn = turn.then(step).catch((error: unknown) => say(visibleLines(messageOf(error))));
  };

  async function showNext(): Promise<void> {
    if (isWriting) return;
    const cards = await founder.invoke('cards.list', {});
    if (cards.some(({ id }) => id === shown)) return;
    if (shown) {
      say('\nThat card is no longer waiting.');
      readyAt = Date.now() + READING_TIME;
    }
    const [card] = cards.toSorted((first, second) => lastTurnOf(first) - lastTurnOf(second));
    shown = undefined;
    if (!card) return;
    await write(card, false);
    lastTurns.set(raiserOf(card), ++turns);
  }

  async function write(card: Card, reveal: boolean): Promise<void> {
    const text = await describe(founder, card, reveal);
    isWriting = true;
    output.write(text, () => {
      isWriting = false;
      shown = card.id;
      partlyShown = isMasked(card) && !reveal ? card : undefined;
      inTurn(showNext);
    });
  }

  // Asked of the gate, not read from receipts: a halt on a full disk has none yet.
  async function sayIfHaltChanged(): Promise<void> {
    const { halt } = await founder.invoke('status', {});
    if (halt?.at === haltedAt) return;
    haltedAt = halt?.at;
    say(
      halt ? `\nAll agents are halted. ${visible(halt.reason)}\nType resume to let them work.` : 'Resumed.',
    );
  }

  async function obey(line: string, id: string | undefined): Promise<void> {
    const [, word = '', rest] = /^\s*(\S*)\s*(.*)$/.exec(line) ?? [];
    const choice = word.toLowerCase();
    const approve = ['y', 'yes', 'a', 'approve'].includes(choice);
    if (['h', 'halt'].includes(choice)) return founder.invoke('halt', { reason: rest });
    if (choice === 'resume') return founder.invoke('resume', {});
    const reveal = ['r', 'reveal'].includes(choice);
    if (!approve && !reveal && !['n', 'no', 'd', 'deny'].includes(choice)) return say(HELP);
    if (id === undefined || id !== shown) return say('No card was waiting for that answer.');
    if (reveal) return partlyShown ? write(partlyShown, true) : say('Nothing on this card is masked.');
    if (approve && partlyShown) return say('Part of this call is masked. Type r to see it, then answer.');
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
    if (event.type === 'changed' && event.topic === 'status') inTurn(sayIfHaltChanged);
  });
  inTurn(sayIfHaltChanged);
  inTurn(showNext);
  return () => {
    unsubscribe();
    lines.close();
  };
}
