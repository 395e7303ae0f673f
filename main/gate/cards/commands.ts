import { homedir } from 'node:os';
import { Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { mayApprove, type Caller } from '../../protocol/caller.ts';
import type { Card, CardAnswer, Surface } from '../../protocol/card.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Badges } from '../badges.ts';
import { LEDGER_SPAN } from '../calls/ledger.ts';
import type { Handlers } from '../command.ts';
import type { Events } from '../events.ts';
import type { Grants } from '../grants/grants.ts';
import { lateAnswerTo } from '../grants/late-answers.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Store } from '../store/store.ts';
import { fileDiff } from './card-diff.ts';
import type { Cards } from './cards.ts';

interface CardCommandUses {
  cards: Cards;
  badges: Badges;
  grants: Grants;
  receipts: Receipts;
  stops: { catchUp(): void };
  store: Store;
  clock: Clock;
  events: Events;
}

const MOST_MISSED = 100;

/** A receipt says where a card was answered, so the device must have that surface. */
export function answeringDevice(caller: Caller, surface: Surface): Pick<CardAnswer, 'device' | 'deviceName'> {
  if (caller.kind === 'founder' && caller.device.surfaces.includes(surface))
    return { device: caller.device.id, deviceName: caller.device.name };
  throw new Refusal('forbidden', `This device cannot answer a card in a ${surface}.`);
}

function requireRightToApprove(caller: Caller, card: Card): void {
  if (caller.kind === 'founder' && card.kind === 'request' && !mayApprove(caller.device, card.command))
    throw new Refusal('forbidden', 'This can be approved only on a desktop or in a terminal.');
}

export function cardCommands(uses: CardCommandUses) {
  const { cards, badges, grants, receipts, stops, store, clock, events } = uses;
  const dismissed = store.collection<true>('dismissed-cards');
  const recent = (): Receipt[] => receipts.keptSince(clock.now() - LEDGER_SPAN);
  /** Cards that expired unanswered, newest first. */
  const missedAmong = (candidates: Receipt[]): Receipt[] =>
    candidates
      .filter(
        ({ id, approver, retry_of }) => approver?.choice === 'timeout' && !retry_of && !dismissed.get(id),
      )
      .reverse();

  return {
    'cards.list': () => cards.listWithSpend(),
    'cards.answer'({ id, ...answer }, caller) {
      const device = answeringDevice(caller, answer.surface);
      if (answer.approve) requireRightToApprove(caller, cards.get(id).card);
      // A halt may be waiting in a file, and a queued ship runs on this click.
      if (answer.approve) stops.catchUp();
      return cards.answer(id, { ...answer, ...device });
    },
    'cards.note': ({ id }) => cards.get(id).note ?? '',
    'cards.keepNote': ({ id, note }) => cards.keepNote(id, note),
    'cards.unsentNotes': () => [...cards.unsentNotes.values()],
    'cards.dismissNote'({ id }) {
      cards.unsentNotes.delete(id);
      events.changed('cards');
    },
    'cards.reveal': ({ id }) => cards.get(id).rawInput ?? {},
    'cards.diff'({ id, reveal }) {
      const { card, rawInput = {}, rawFolder } = cards.get(id);
      if (card.kind !== 'call') return { diff: card.diff };
      const isRemote = badges.list().some(({ profile, remote }) => remote && profile === card.profile);
      const folders = { home: card.report?.home ?? homedir(), cwd: rawFolder };
      const diff = fileDiff(card.tool, rawInput, isRemote ? undefined : folders);
      return { diff: diff && !reveal ? redactText(diff) : diff };
    },
    'cards.missed'() {
      const [all, inForce] = [recent(), grants.list()];
      return missedAmong(all)
        .slice(0, MOST_MISSED)
        .map((receipt) => ({ ...receipt, lateAnswer: lateAnswerTo(receipt, inForce, all) }));
    },
    /** One by its receipt's id, or all. */
    'cards.dismissMissed'({ id }) {
      const ids = id === undefined ? missedAmong(recent()).map((receipt) => receipt.id) : [id];
      store.transaction(() => ids.forEach((each) => dismissed.set(each, true)));
      events.changed('cards');
    },
  } satisfies Handlers;
}
