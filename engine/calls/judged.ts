import type { Call, CallAnswer, CallRequest } from '../call.ts';
import { canonicalJson, sha256, type JsonObject } from '../json.ts';
import type { Decision } from '../policy/decide.ts';
import type { Role } from '../policy/policy.ts';
import type { ResolvedTool } from '../ports.ts';
import type { Receipt } from '../receipts/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import { redact, redactText, summarise } from '../text/redact.ts';

export interface Badge {
  profile: string;
  remote: boolean;
}

/** A request, once it is known which tool it means and who it acts as. */
export interface Understood {
  badge: Badge;
  request: CallRequest;
  call: Call;
  tool: ResolvedTool;
  /** The acting role, and the asking one where they differ. */
  role?: Role;
  via?: string;
  /** Tool and input. */
  inputHash: string;
}

export interface Judged extends Understood {
  decision: Decision;
  warnings: string[];
  /** Only a click on this very card will do: no standing grant covers it. */
  insists: boolean;
  exception?: 'per_call' | 'per_day';
  /** Charges the job's mandate. */
  onPermitted?: () => void;
}

export function hashInput(tool: string, input: JsonObject): string {
  return sha256(JSON.stringify(tool.toLowerCase()) + canonicalJson(input));
}

/** What a card is bound to: role, tool, input and work order. */
export function hashAction(
  role: string | undefined,
  inputHash: string,
  workOrder: string | undefined,
): string {
  return sha256(JSON.stringify([role, inputHash, workOrder]));
}

export const actionKey = (actionHash: string): string => `arcade:${actionHash.slice(0, 16)}`;

export const needsClaim = ({ verb, money, unreadable, needsCard }: Decision): boolean =>
  verb === 'ship' || needsCard || money !== undefined || unreadable !== undefined;

const clean = (text: string | undefined): string | undefined => text && redactText(text);

export function receiptFields(judged: Judged): ReceiptFields {
  const { call, decision, role, inputHash } = judged;
  const { code, money, needsCard, verb } = decision;
  const isWhole = code === null ? needsClaim(decision) : verb === 'ship';
  const refusal = code === 'needs_human' ? 'NEEDS_HUMAN' : 'denied';
  return {
    call_id: call.id,
    profile: call.profile,
    role: role?.name,
    principal: call.tool.includes('.') ? role?.principal : undefined,
    via: judged.via,
    hermes_tool: clean(call.wrapper ?? call.tool),
    tool: redactText(decision.tool),
    toolkit: decision.toolkit ?? undefined,
    verb: verb ?? undefined,
    rule: decision.rule ?? undefined,
    decision: code ? refusal : needsCard ? 'waiting' : 'allowed',
    code: code ?? undefined,
    reason: redactText(decision.reason),
    action_key: actionKey(hashAction(role?.name, inputHash, call.workOrder)),
    input_hash: isWhole || verb === 'draft' ? inputHash : undefined,
    exception: judged.exception,
    amount: money && Number(money.amount),
    amount_exact: money?.amount.toFixed(),
    currency: money?.currency,
    input: isWhole ? redact(call.input) : summarise(call.input),
    work_order: clean(call.workOrder),
    origin: call.origin,
    job: call.job && { id: redactText(call.job.id), name: clean(call.job.name), run: clean(call.job.run) },
    session_id: clean(call.sessionId),
    task_id: call.origin === 'kanban' ? clean(call.workOrder) : undefined,
    outcome: code ? 'not_run' : undefined,
  };
}

export function answerOf(receipt: Receipt, { runsInApp = false, claim = false } = {}): CallAnswer {
  const { decision, verb } = receipt;
  const state =
    decision === 'allowed' || decision === 'approved' || decision === 'waiting' ? decision : 'denied';
  return {
    call_id: receipt.call_id ?? '',
    state,
    verb: verb === undefined || verb === 'connect' ? null : verb,
    code: (receipt.code ?? null) as CallAnswer['code'],
    reason: receipt.reason ?? '',
    runs_in: runsInApp ? 'app' : 'host',
    claim,
  };
}
