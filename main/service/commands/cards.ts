import { z } from 'zod';
import { LEDGER_SPAN } from '../../../engine/calls/ledger.ts';
import type { Card } from '../../../engine/cards/card.ts';
import { startOfDay } from '../../../engine/policy/day.ts';
import type { Receipt } from '../../../engine/receipts/receipt.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { fileDiff } from '../card-diff.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';

const byId = z.object({ id: z.string() });
const MOST_MISSED = 100;

export function cardCommands({ cards, badges, receipts, store, clock, events, ledger, policy }: Core) {
  const dismissed = store.collection<true>('dismissed-cards');
  const missed = (): Receipt[] =>
    receipts
      .keptSince(clock.now() - LEDGER_SPAN)
      .filter(
        ({ id, approver, retry_of }) => approver?.choice === 'timeout' && !retry_of && !dismissed.get(id),
      )
      .reverse();

  /** Other calls reserve and release money while a card waits. */
  function withPresentSpend(card: Card): Card {
    if (card.kind !== 'call' || !card.money) return card;
    const spent = ledger.spent(
      card.role ?? '',
      startOfDay(clock.now(), policy.current.timezone),
      card.receiptId,
    );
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
        note: z.string().trim().max(1000).optional(),
        surface: z.enum(['notification', 'window', 'terminal']).default('window'),
      }),
      run: ({ id, ...answer }) => cards.answer(id, answer),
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
      run: () => missed().slice(0, MOST_MISSED),
    }),
    /** One by its receipt's id, or all. */
    'cards.dismissMissed': command({
      access: 'founder',
      input: byId.partial(),
      run({ id }) {
        const ids = id === undefined ? missed().map((receipt) => receipt.id) : [id];
        store.transaction(() => ids.forEach((each) => dismissed.set(each, true)));
        events.changed('cards');
      },
    }),
  };
}
