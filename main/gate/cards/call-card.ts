import type Big from 'big.js';
import { folderOf } from '../calls/folder.ts';
import type { Judged } from '../calls/judged.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { formatMoney } from '../../../engine/text/money.ts';
import { redact, redactArguments, redactText } from '../../../engine/text/redact.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import type { CallCard } from '../../protocol/card.ts';
import { newCardId } from './cards.ts';

interface CardFacts {
  receiptId: string;
  raisedAt: number;
  expiresAt: number;
  spentToday: Big;
  queued: boolean;
}

function titleOf({ call, role, via, decision }: Judged): string {
  const name = role?.name ?? call.profile;
  const who = via === undefined ? name : `${name} (via ${via})`;
  const sum = decision.money
    ? ` for ${formatMoney(decision.money.amount.toFixed(), decision.money.currency)}`
    : '';
  return visible(`${who} wants to run ${clip(redactText(decision.tool), 80)}${sum}`);
}

export function callCard(judged: Judged, { spentToday, ...facts }: CardFacts): CallCard {
  const { call, role, decision, tool } = judged;
  const input = redact(call.input);
  return {
    kind: 'call',
    id: newCardId(),
    title: titleOf(judged),
    ...facts,
    warnings: judged.warnings.map((warning) => redactText(warning)),
    profile: call.profile,
    role: role?.name,
    via: judged.via,
    tool: decision.tool,
    verb: decision.verb,
    reason:
      decision.verb === 'ship' && decision.rule
        ? `Rule ${decision.rule} makes this a ship.`
        : decision.reason,
    input,
    masked: canonicalJson(input) !== canonicalJson(call.input),
    preview: tool.preview && {
      action: redactText(tool.preview.action),
      argv: tool.preview.argv && redactArguments(tool.preview.argv),
    },
    money: decision.money && {
      amount: decision.money.amount.toFixed(),
      currency: decision.money.currency,
      spentToday: spentToday.toFixed(),
      perCall: role?.perCall?.toFixed(),
      perDay: role?.perDay?.toFixed(),
    },
    origin: call.origin,
    job: call.job,
    workOrder: call.workOrder,
    cwd: folderOf({ ...tool, input }, call.cwd),
    lastRun: judged.lastRun,
    exception: judged.exception,
    grantable: !judged.insists && !tool.defaults?.alwaysCard,
  };
}
