import { z } from 'zod';
import { LEDGER_SPAN } from '../../../engine/calls/ledger.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { GrantTerms, StandingGrant } from '../../../engine/grants/grant.ts';
import { draftGrant, draftLateAnswer, heldPart } from '../../../engine/grants/grants.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';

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

export function grantCommands({ grants, cards, receipts, clock, halt, gate }: Core) {
  function draft({ card_id, ...terms }: { card_id: string } & GrantTerms): StandingGrant {
    const { card, rawInput = {} } = cards.get(card_id);
    if (card.kind !== 'call') throw new Refusal('not_grantable', "Only an agent's call can become a grant.");
    return draftGrant(card, rawInput, terms, clock.now());
  }

  return {
    'grants.list': command({ access: 'local', input: z.object({}), run: () => grants.list() }),
    /** Which of the last days' cards the grant's tool and pinned inputs would have answered. */
    'grants.preview': command({
      access: 'founder',
      input: fromCard,
      run(input) {
        const grant = draft(input);
        const carded = receipts
          .keptSince(clock.now() - LEDGER_SPAN)
          .filter(
            ({ approver, profile, role, tool }) =>
              approver && profile === grant.profile && role === grant.role && tool === grant.tool,
          )
          .reverse();
        const covered = carded.filter(
          (receipt) =>
            canonicalJson(heldPart(receipt.input ?? {}, grant.free)) === canonicalJson(grant.shown),
        );
        const refused = covered.filter(({ code }) => code === 'refused').length;
        return {
          grant,
          examined: carded.length,
          covered: covered.length,
          refused,
          calls: covered.slice(0, SHOWN_CALLS),
        };
      },
    }),
    /** Approves the card, and lets later calls like it through. The card's own call is not one of its uses. */
    'grants.approve': command({
      access: 'founder',
      input: fromCard,
      async run(input): Promise<StandingGrant> {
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
        const grant = draftLateAnswer(receipts.get(receipt_id), clock.now());
        if (halt.current || halt.isPaused(grant.role))
          throw new Refusal('halted', 'Nothing can be approved in advance while halted.');
        const earlier = grants
          .list()
          .find(
            (other) =>
              other.isLateAnswer && other.pinnedHash === grant.pinnedHash && other.profile === grant.profile,
          );
        if (!earlier) grants.add(grant);
        return earlier ?? grant;
      },
    }),
    'grants.revoke': command({
      access: 'tighten',
      input: z.object({ id: z.string() }),
      run({ id }) {
        gate.voidCalls(({ approver }) => approver?.decided_by === id, {
          code: 'revoked',
          reason: 'The approval of this call was revoked.',
        });
        if (grants.end('Revoked.', (grant) => grant.id === id) === 0)
          throw new Refusal('not_found', `No grant ${id} is in force.`);
      },
    }),
  };
}
