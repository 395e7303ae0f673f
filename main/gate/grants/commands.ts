import { Refusal } from '../../../engine/errors.ts';
import type { GrantTerms, StandingGrant } from '../../protocol/grant.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Gate } from '../calls/gate.ts';
import { LEDGER_SPAN } from '../calls/ledger.ts';
import type { Cards } from '../cards/cards.ts';
import { answeringDevice } from '../cards/commands.ts';
import type { Handlers } from '../command.ts';
import type { Halt } from '../halt/halt.ts';
import type { PendingStops } from '../halt/pending-stops.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { draftGrant, previewGrant } from './drafts.ts';
import type { Grants } from './grants.ts';
import { draftLateAnswer, lateAnswerTo } from './late-answers.ts';

interface GrantCommandUses {
  grants: Grants;
  cards: Cards;
  receipts: Receipts;
  clock: Clock;
  halt: Halt;
  stops: PendingStops;
  gate: Pick<Gate, 'revokeGrant'>;
}

export function grantCommands({ grants, cards, receipts, clock, halt, stops, gate }: GrantCommandUses) {
  const recent = (): Receipt[] => receipts.keptSince(clock.now() - LEDGER_SPAN);

  function draft({ card_id, ...terms }: { card_id: string } & GrantTerms): StandingGrant {
    const { card, ...raw } = cards.get(card_id);
    if (card.kind !== 'call') throw new Refusal('not_grantable', "Only an agent's call can become a grant.");
    return draftGrant(card, raw, terms, clock.now());
  }

  return {
    'grants.list': () => grants.list(),
    'grants.preview': (input) => previewGrant(draft(input), recent()),
    /** Approves the card, with its note, and lets later calls like it through. The card's own call is not one of its uses. */
    async 'grants.approve'(input, caller) {
      const device = answeringDevice(caller, 'window');
      stops.catchUp();
      const grant = draft(input);
      await cards.answer(input.card_id, { approve: true, surface: 'window', ...device });
      grants.add(grant);
      return grant;
    },
    'grants.approveNext'({ receipt_id }) {
      stops.catchUp();
      const expired = receipts.get(receipt_id);
      if (!expired) throw new Refusal('not_found', `There is no receipt ${receipt_id}.`);
      if (halt.denialFor(expired.role))
        throw new Refusal('halted', 'Nothing can be approved in advance while halted.');
      const answer = lateAnswerTo(expired, grants.list(), recent());
      if (answer.state === 'given') return answer.grant;
      if (answer.state === 'used')
        throw new Refusal('not_grantable', 'An identical call has been let through since this card expired.');
      const grant = draftLateAnswer(expired, clock.now());
      grants.add(grant);
      return grant;
    },
    'grants.revoke'({ id }) {
      if (!grants.unexpired().some((grant) => grant.id === id))
        throw new Refusal('not_found', `No grant ${id} is in force.`);
      stops.keep({ kind: 'grant', name: id }, () => gate.revokeGrant(id));
    },
  } satisfies Handlers;
}
