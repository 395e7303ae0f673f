import { z } from 'zod';
import type { JsonObject } from '../call.ts';
import * as card from '../card.ts';
import { command, gives, noInput } from '../declaration.ts';
import * as grant from '../grant.ts';

export const rows = {
  // Cards
  'cards.list': command('founder', 'reads', noInput, gives<card.Card[]>()),
  'cards.answer': command('founder', 'loosens', card.answer, gives()),
  'cards.reveal': command('founder', 'reads', card.byId, gives<JsonObject>()),
  'cards.diff': command('founder', 'reads', card.diffRequest, gives<{ diff?: string }>()),
  'cards.note': command('founder', 'reads', card.byId, gives<string>()),
  'cards.keepNote': command('founder', 'changes', card.byId.extend({ note: card.note }), gives()),
  'cards.unsentNotes': command('founder', 'reads', noInput, gives<card.UnsentNote[]>()),
  'cards.dismissNote': command('founder', 'changes', card.byId, gives()),
  'cards.missed': command('founder', 'reads', noInput, gives<card.MissedCard[]>()),
  'cards.dismissMissed': command('founder', 'changes', card.byId.partial(), gives()),

  // Standing grants
  'grants.list': command('no-agents', 'reads', noInput, gives<grant.StandingGrant[]>()),
  'grants.preview': command('founder', 'reads', grant.fromCard, gives<grant.GrantPreview>()),
  'grants.approve': command('founder', 'loosens', grant.fromCard, gives<grant.StandingGrant>()),
  'grants.approveNext': command(
    'founder',
    'loosens',
    z.object({ receipt_id: z.string() }),
    gives<grant.StandingGrant>(),
  ),
  'grants.revoke': command('anyone', 'tightens', z.object({ id: z.string() }), gives()),
};
