// What a card says about its call in the gate's own words: what would happen, and why it asks.
import type { Policy } from '../../../engine/policy/policy.ts';
import { SAFEGUARD_RULE } from '../../../engine/safeguards/judge.ts';
import { SAFEGUARD_WORDS, SAFEGUARDS } from '../../../engine/safeguards/kinds.ts';
import { maskFor } from '../../../engine/safeguards/mask.ts';
import { listOf } from '../../../engine/text/list.ts';
import type { CallCard } from '../../protocol/card.ts';
import { reportIn } from '../../protocol/receipt.ts';
import { leadOf } from '../../protocol/wording/card-lead.ts';
import { effectFields, type DecidedCall } from '../calls/call-receipt.ts';
import type { OpenCall } from '../calls/open-calls.ts';
import { sentenceOf } from '../policy/safeguards-view.ts';

function leadFor({ call, report, verdict }: DecidedCall): string[] {
  const { concerns = [] } = verdict.ruling;
  const mask = maskFor(call.input);
  // Where a rule is about an effect as such, the effect's hazards say the same thing more exactly.
  const hazards = concerns.flatMap(({ hazard, effect }) => hazard ?? effect.hazards ?? []);
  const sentences = concerns.filter(({ effect }) => !effect.hazards?.length).map(({ text }) => mask(text));
  return leadOf(report, { hazards, sentences });
}

function reasonFor({ verdict, role }: DecidedCall, policy: Policy): string {
  const { verb, rule, reason, concerns } = verdict.ruling;
  if (!concerns) return verb === 'ship' && rule ? `Rule ${rule} makes this a ship.` : reason;
  const names = new Set(concerns.map((concern) => concern.rule));
  const titles = SAFEGUARDS.filter((kind) => names.has(SAFEGUARD_RULE + kind)).map(
    (kind) => `“${SAFEGUARD_WORDS[kind].title}”`,
  );
  const bySafeguards =
    titles.length > 1
      ? `The safeguards ${listOf(titles)} are set to ask.`
      : titles.map((title) => `The safeguard ${title} is set to ask.`);
  const byRules = [...(role?.effectRules ?? []), ...policy.effectRules]
    .filter(({ name, setting }) => setting === 'card' && names.has(name))
    .map((own) => `Your rule says “${sentenceOf(own)}”.`);
  return [bySafeguards, byRules].flat().join(' ');
}

export function explainCall(
  open: OpenCall,
  policy: Policy,
): Pick<CallCard, 'lead' | 'report' | 'effectsCut' | 'reason'> {
  // The receipt of a queued call gets its effects only when it is settled.
  const withEffects = { ...open.receipt, ...effectFields(open) };
  return {
    lead: leadFor(open),
    report: reportIn(withEffects),
    effectsCut: withEffects.effects_cut,
    reason: reasonFor(open, policy),
  };
}
