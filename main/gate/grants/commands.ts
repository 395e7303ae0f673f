import { z } from 'zod';
import { LEDGER_SPAN } from '../calls/ledger.ts';
import { Refusal } from '../../../engine/errors.ts';
import { draftGrant, tryGrant } from './drafts.ts';
import type { GrantTerms, StandingGrant } from '../../protocol/grant.ts';
import { draftLateAnswer, lateAnswerTo } from './late-answers.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';
import { revokeGrant } from '../halt/stopping.ts';

const fromCard = z.object({
  card_id: z.string(),
  pinned: z.array(z.string()).optional(),
  lasts: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('work_order') }),
    z.object({ kind: z.literal('hour') }),
    z.object({ kind: z.literal('uses'), uses: z.int().min(1).max(1000) }),
  ]),
  cap: z.string().optional(),
});

const SHOWN_CALLS = 20;

export function grantCommands(core: Core) {
  const { grants, cards, receipts, clock, halt, stops } = core;
  const recent = (): Receipt[] => receipts.keptSince(clock.now() - LEDGER_SPAN);

  function draft({ card_id, ...terms }: { card_id: string } & GrantTerms): StandingGrant {
    const { card, ...raw } = cards.get(card_id);
    if (card.kind !== 'call') throw new Refusal('not_grantable', "Only an agent's call can become a grant.");
    return draftGrant(card, raw, terms, clock.now());
  }

  return {
    'grants.list': command({ access: 'local', input: z.object({}), run: () => grants.list() }),
    /** Which of the last days' cards the grant would have answered. */
    'grants.preview': command({
      access: 'founder',
      input: fromCard,
      run(input) {
        const grant = draft(input);
        const { examined, matching, covered } = tryGrant(grant, recent());
        return {
          grant,
          examined: examined.length,
          matching: matching.length,
          covered: covered.length,
          refused: matching.filter(({ code }) => code === 'refused').length,
          calls: covered.toReversed().slice(0, SHOWN_CALLS),
        };
      },
    }),
    /** Approves the card, with its note, and lets later calls like it through. The card's own call is not one of its uses. */
    'grants.approve': command({
      access: 'founder',
      input: fromCard,
      async run(input): Promise<StandingGrant> {
        stops.catchUp();
        const grant = draft(input);
        await cards.answer(input.card_id, { approve: true, surface: 'window' });
        grants.add(grant);
        return grant;
      },
    }),
    'grants.approveNext': command({
      access: 'founder',
      input: z.object({ receipt_id: z.string() }),
      run({ receipt_id }): StandingGrant {
        stops.catchUp();
        const expired = receipts.get(receipt_id);
        if (!expired) throw new Refusal('not_found', `There is no receipt ${receipt_id}.`);
        if (halt.current || halt.isPaused(expired.role))
          throw new Refusal('halted', 'Nothing can be approved in advance while halted.');
        const answer = lateAnswerTo(expired, grants.list(), recent());
        if (answer.state === 'given') return answer.grant;
        if (answer.state === 'used')
          throw new Refusal(
            'not_grantable',
            'An identical call has been let through since this card expired.',
          );
        const grant = draftLateAnswer(expired, clock.now());
        grants.add(grant);
        return grant;
      },
    }),
    'grants.revoke': command({
      access: 'tighten',
      input: z.object({ id: z.string() }),
      run({ id }) {
        if (!grants.has(id)) throw new Refusal('not_found', `No grant ${id} is in force.`);
        revokeGrant(core, id);
      },
    }),
  };
}
