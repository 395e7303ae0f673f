import { z } from 'zod';
import { LEDGER_SPAN } from '../calls/ledger.ts';
import type { Card } from '../../protocol/card.ts';
import { lateAnswerTo } from '../grants/late-answers.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { fileDiff } from './card-diff.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';

const byId = z.object({ id: z.string() });
const note = z.string().max(1000, 'A note holds up to 1,000 characters');
const MOST_MISSED = 100;

export function cardCommands(core: Core) {
  const { cards, badges, grants, receipts, store, clock, events, ledger, policy, stops } = core;
  const dismissed = store.collection<true>('dismissed-cards');
  const recent = (): Receipt[] => receipts.keptSince(clock.now() - LEDGER_SPAN);
  const missedAmong = (candidates: Receipt[]): Receipt[] =>
    candidates
      .filter(
        ({ id, approver, retry_of }) => approver?.choice === 'timeout' && !retry_of && !dismissed.get(id),
      )
      .reverse();

  /**
   * Other calls reserve and release money while a card waits. A later exception that is only asked for is left out,
   * or a call within the limit would seem to be over it.
   */
  function withPresentSpend(card: Card, place: number, all: Card[]): Card {
    if (card.kind !== 'call' || !card.money) return card;
    const dayStart = startOfDay(clock.now(), policy.current.timezone);
    let spent = ledger.spent(card.role ?? '', dayStart, card.receiptId);
    for (const later of all.slice(place + 1))
      if (later.kind === 'call' && later.role === card.role && later.exception)
        spent = spent.minus(later.money?.amount ?? 0);
    return { ...card, money: { ...card.money, spentToday: spent.toFixed() } };
  }

  return {
    'cards.list': command({
      access: 'founder',
      input: z.object({}),
      run: () => cards.list().map(withPresentSpend),
    }),
    'cards.answer': command({
      access: 'founder',
      input: byId.extend({
        approve: z.boolean(),
        note: note.trim().optional(),
        surface: z.enum(['notification', 'window', 'terminal']).default('window'),
      }),
      run({ id, ...answer }) {
        // A halt may be waiting in a file, and a queued ship runs on this click.
        if (answer.approve) stops.catchUp();
        return cards.answer(id, answer);
      },
    }),
    /** The note that is being typed for a card's agent. */
    'cards.note': command({ access: 'founder', input: byId, run: ({ id }) => cards.get(id).note ?? '' }),
    'cards.keepNote': command({
      access: 'founder',
      input: byId.extend({ note }),
      run: (input) => cards.keepNote(input.id, input.note),
    }),
    'cards.unsentNotes': command({
      access: 'founder',
      input: z.object({}),
      run: () => [...cards.unsentNotes.values()],
    }),
    'cards.dismissNote': command({
      access: 'founder',
      input: byId,
      run({ id }) {
        cards.unsentNotes.delete(id);
        events.changed('cards');
      },
    }),
    'cards.reveal': command({
      access: 'founder',
      input: byId,
      run: ({ id }) => cards.get(id).rawInput ?? {},
    }),
    'cards.diff': command({
      access: 'founder',
      input: byId.extend({ reveal: z.boolean().default(false) }),
      run({ id, reveal }): { diff?: string } {
        const { card, rawInput = {} } = cards.get(id);
        if (card.kind !== 'call') return { diff: card.diff };
        const isRemote = badges.list().some(({ profile, remote }) => remote && profile === card.profile);
        const diff = fileDiff(card, rawInput, isRemote);
        return { diff: diff && !reveal ? redactText(diff) : diff };
      },
    }),
    /** Cards that expired unanswered, newest first. */
    'cards.missed': command({
      access: 'founder',
      input: z.object({}),
      run() {
        const [all, inForce] = [recent(), grants.list()];
        return missedAmong(all)
          .slice(0, MOST_MISSED)
          .map((receipt) => ({ ...receipt, lateAnswer: lateAnswerTo(receipt, inForce, all) }));
      },
    }),
    /** One by its receipt's id, or all. */
    'cards.dismissMissed': command({
      access: 'founder',
      input: byId.partial(),
      run({ id }) {
        const ids = id === undefined ? missedAmong(recent()).map((receipt) => receipt.id) : [id];
        store.transaction(() => ids.forEach((each) => dismissed.set(each, true)));
        events.changed('cards');
      },
    }),
  };
}
