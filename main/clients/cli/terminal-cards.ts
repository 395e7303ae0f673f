import { createInterface } from 'node:readline';
import type { Device } from '../../protocol/caller.ts';
import { raiserOf, type Card } from '../../protocol/card.ts';
import type { GateClient } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import { visible, visibleLines } from '../../protocol/text.ts';
import type { LastingChoice } from '../../protocol/wording/lasting-answer.ts';
import { cardText, isMasked, lastingText, type CardView } from './card-text.ts';
import { hasTerminal, standardInput } from './standard-input.ts';

// A "y" that was on its way to a card that has just gone must not land on the next one.
const READING_TIME = 1000;
const HELP =
  'Type y [note] to approve, n [note] to deny, always or never to add a rule, r to reveal what is masked, raw for the input as JSON, halt [reason], or resume.';

const WORDS = {
  approve: ['y', 'yes', 'a', 'approve'],
  deny: ['n', 'no', 'd', 'deny'],
  reveal: ['r', 'reveal'],
  raw: ['raw'],
  always: ['always'],
  never: ['never'],
  confirm: ['confirm'],
};
type Intent = keyof typeof WORDS;

/** A card that the terminal has taken all of. */
interface ShownCard {
  card: Card;
  view: CardView;
  /** The rules that were printed for it last, which `confirm` adds. */
  proposal?: { choice: LastingChoice; token: string };
}

/** A process with no terminal, such as one under a service manager, can show no card. */
export const terminalDevice = (): Device => ({ id: 'terminal', surfaces: hasTerminal() ? ['terminal'] : [] });

/** Shows cards one at a time, and takes the founder's answers. Returns the function that stops. */
export function answerCardsInTerminal(
  founder: GateClient,
  input: NodeJS.ReadableStream = standardInput(),
  output: NodeJS.WritableStream = process.stdout,
): () => void {
  const say = (text: string): void => void output.write(`${text}\n`);
  let shown: ShownCard | undefined;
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
    if (cards.some(({ id }) => id === shown?.card.id)) return;
    if (shown) {
      say('\nThat card is no longer waiting.');
      readyAt = Date.now() + READING_TIME;
    }
    const [card] = cards.toSorted((first, second) => lastTurnOf(first) - lastTurnOf(second));
    shown = undefined;
    if (!card) return;
    await show({ card, view: {} });
    lastTurns.set(raiserOf(card), ++turns);
  }

  async function show(next: ShownCard): Promise<void> {
    write(await cardText(founder, next.card, next.view), next);
  }

  function write(text: string, next: ShownCard): void {
    isWriting = true;
    output.write(text, () => {
      isWriting = false;
      shown = next;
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

  async function propose(seen: ShownCard, choice: LastingChoice, note: string): Promise<void> {
    const { id } = seen.card;
    // The note then goes with whichever answer follows.
    if (note) await founder.invoke('cards.keepNote', { id, note });
    const offers = await founder.invoke('cards.lastingAnswers', { id });
    const offer = offers[choice];
    if (!offer) return say(offers.whyNotAlways ?? 'No rule can give that answer to this card. Type y or n.');
    const preview = await founder.invoke('cards.previewLasting', { id, choice });
    write(lastingText(choice, offer, preview), { ...seen, proposal: { choice, token: offer.token } });
  }

  async function answer({ card, view, proposal }: ShownCard, intent: Intent, note: string): Promise<void> {
    const lasting = intent === 'confirm' ? proposal : undefined;
    if (intent === 'confirm' && !lasting) return say('Type always or never first, and read the rule.');
    const approve = intent === 'approve' || lasting?.choice === 'always';
    if (approve && isMasked(card) && !view.reveal)
      return say('Part of this call is masked. Type r to see it, then answer.');
    if (approve && Date.now() < readyAt) return say('This is a different card. Read it, then answer again.');
    shown = undefined;
    const given = { id: card.id, note: note || undefined, surface: 'terminal' } as const;
    try {
      if (lasting) await founder.invoke('cards.answerLasting', { ...given, ...lasting });
      else await founder.invoke('cards.answer', { ...given, approve });
    } finally {
      // An answer that was refused may have left its card waiting.
      inTurn(showNext);
    }
    say(`${approve ? 'Approved' : 'Denied'}${lasting ? ', and added to your policy' : ''}.`);
  }

  /** `seen` is what was on screen when the line was typed. */
  async function obey(line: string, seen: ShownCard | undefined): Promise<void> {
    const [, word = '', rest = ''] = /^\s*(\S*)\s*(.*)$/.exec(line) ?? [];
    const choice = word.toLowerCase();
    if (['h', 'halt'].includes(choice)) return founder.invoke('halt', { reason: rest });
    if (choice === 'resume') return founder.invoke('resume', {});
    const intent = (Object.keys(WORDS) as Intent[]).find((each) => WORDS[each].includes(choice));
    if (!intent) return say(HELP);
    if (!seen || seen.card.id !== shown?.card.id) return say('No card was waiting for that answer.');
    const { card, view } = shown;
    if (intent === 'always' || intent === 'never') return propose(shown, intent, rest);
    if (intent === 'raw') return show({ card, view: { ...view, raw: true } });
    if (intent !== 'reveal') return answer(seen, intent, rest);
    if (!isMasked(card) || view.reveal) return say('Nothing on this card is masked.');
    return show({ card, view: { ...view, reveal: true } });
  }

  const lines = createInterface({ input, terminal: false }).on('line', (line) => {
    const seen = shown;
    inTurn(() => obey(line, seen));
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
