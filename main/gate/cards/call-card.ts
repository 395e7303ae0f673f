import { canonicalJson } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { formatMoney } from '../../../engine/text/money.ts';
import { redactArguments, redactText } from '../../../engine/text/redact.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import type { Ask } from '../../../engine/verdict.ts';
import type { CallCard } from '../../protocol/card.ts';
import { actorOf } from '../../protocol/wording/card-lead.ts';
import type { OpenCall } from '../calls/open-calls.ts';
import { explainCall } from './call-explanation.ts';
import { newCardId } from './cards.ts';

function titleOf({ call, role, via, receipt, verdict }: OpenCall): string {
  const { money } = verdict.ruling;
  const who = actorOf({ role: role?.name, profile: call.profile, via });
  const sum = money ? ` for ${formatMoney(money.amount.toFixed(), money.currency)}` : '';
  return visible(`${who} wants to run ${clip(receipt.tool, 80)}${sum}`);
}

export function callCard(
  open: OpenCall,
  verdict: Ask,
  expiresAt: number,
  spentToday: () => string,
  policy: Policy,
): CallCard {
  const { call, role, receipt, masked = {} } = open;
  const { preview } = open.tool;
  const { tool, verb, money } = verdict.ruling;
  return {
    kind: 'call',
    id: newCardId(),
    title: titleOf(open),
    receiptId: receipt.id,
    raisedAt: open.openedAt,
    expiresAt,
    queued: verdict.through === 'queue',
    warnings: verdict.warnings.map((warning) => redactText(warning)),
    profile: call.profile,
    role: role?.name,
    via: open.via,
    tool,
    verb,
    ...explainCall(open, policy),
    input: masked,
    masked: canonicalJson(masked) !== canonicalJson(call.input),
    preview: preview && {
      action: redactText(preview.action),
      argv: preview.argv && redactArguments(preview.argv),
    },
    money: money && {
      amount: money.amount.toFixed(),
      currency: money.currency,
      spentToday: spentToday(),
      perCall: role?.perCall?.toFixed(),
      perDay: role?.perDay?.toFixed(),
    },
    origin: call.origin,
    job: receipt.job,
    workOrder: receipt.work_order,
    cwd: receipt.cwd,
    confined: verdict.confinedBy,
    lastRun: verdict.lastRun,
    exception: verdict.exception,
    grantable: !verdict.needsOwnCard && !call.defaults?.alwaysCard,
  };
}
