import type { Call, CallAnswer, CallRequest } from '../../../engine/call.ts';
import { canonicalJson, sha256, type JsonObject } from '../../../engine/json.ts';
import type { Decision } from '../../../engine/policy/decide.ts';
import type { Role } from '../../../engine/policy/policy.ts';
import type { MandateCharge, ResolvedTool } from '../ports.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import { redact, redactText, summarise } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { boundedInput } from './bounded-input.ts';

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
  /** Where a host's tool would run. */
  folder?: string;
}

export interface Judged extends Understood {
  decision: Decision;
  warnings: string[];
  /** When the same command last ran, in words. */
  lastRun?: string;
  /** Only a click on this very card will do: no standing grant covers it. */
  insists: boolean;
  exception?: 'per_call' | 'per_day';
  /** Absent where the job's mandate was not asked. */
  charge?: MandateCharge;
}

export function hashInput(tool: string, input: JsonObject): string {
  return sha256(JSON.stringify(tool.toLowerCase()) + canonicalJson(input));
}

/** What the founder approves: tool, input and folder. */
export function hashCall(inputHash: string, folder: string | undefined): string {
  return sha256(JSON.stringify([inputHash, folder]));
}

/** A receipt's `action_key`: role, tool, input and work order. */
export function actionKey(
  role: string | undefined,
  inputHash: string,
  workOrder: string | undefined,
): string {
  return `arcade:${sha256(JSON.stringify([role, inputHash, workOrder])).slice(0, 16)}`;
}

export const needsClaim = ({ verb, money, unreadable, needsCard }: Decision): boolean =>
  verb === 'ship' || needsCard || money !== undefined || unreadable !== undefined;

/** As long as the longest `cwd` that the endpoint takes. Text from inside an input has no bound of its own. */
const LONGEST_TEXT = 4096;

const recorded = (text: string): string => clip(redactText(text), LONGEST_TEXT);

/** An agent's text as a receipt keeps it. */
export const recordedText = (text: string | undefined): string | undefined => text && recorded(text);

/** `overrides` say how a call that needed a card was let through or queued instead. */
export function receiptFields(judged: Judged, overrides?: Partial<ReceiptFields>): ReceiptFields {
  const { call, decision, role, inputHash, folder } = judged;
  const { code, money, needsCard, verb } = decision;
  const isWhole = code === null ? needsClaim(decision) : verb === 'ship';
  const refusal = code === 'needs_human' ? 'NEEDS_HUMAN' : 'denied';
  const isHashed = isWhole || verb === 'draft';
  const fields: ReceiptFields = {
    call_id: call.id,
    profile: call.profile,
    role: role?.name,
    principal: call.tool.includes('.') ? role?.principal : undefined,
    via: judged.via,
    hermes_tool: recordedText(call.wrapper ?? call.tool),
    tool: recorded(decision.tool),
    toolkit: recordedText(decision.toolkit ?? undefined),
    verb: verb ?? undefined,
    rule: decision.rule ?? undefined,
    decision: code ? refusal : needsCard ? 'waiting' : 'allowed',
    code: code ?? undefined,
    reason: recorded(decision.reason),
    action_key: actionKey(role?.name, inputHash, call.workOrder),
    input_hash: isHashed ? inputHash : undefined,
    call_hash: isHashed ? hashCall(inputHash, folder) : undefined,
    needs_own_card: (judged.insists && !code) || undefined,
    runs_in: judged.tool.run && 'app',
    exception: judged.exception,
    amount: money && Number(money.amount),
    amount_exact: money?.amount.toFixed(),
    currency: money?.currency,
    input: isWhole ? redact(call.input) : summarise(call.input),
    cwd: recordedText(folder),
    work_order: recordedText(call.workOrder),
    origin: call.origin,
    job: call.job && {
      id: redactText(call.job.id),
      name: recordedText(call.job.name),
      run: recordedText(call.job.run),
    },
    session_id: recordedText(call.sessionId),
    task_id: call.origin === 'kanban' ? recordedText(call.workOrder) : undefined,
    outcome: code ? 'not_run' : undefined,
  };
  Object.assign(fields, overrides);
  return isWhole && fields.decision === 'allowed'
    ? fields
    : Object.assign(fields, boundedInput(fields.input ?? {}));
}

/** Whether the receipt shows a call that may only run on a claim: a ship, money, or one that had a card or a grant. */
export const neededClaim = ({ verb, amount_exact, approver, decision }: Receipt): boolean =>
  verb === 'ship' || amount_exact !== undefined || approver !== undefined || decision === 'waiting';

/** A call that has been claimed always asks for a claim, so that a host that sends its id again is refused there. */
export function answerOf(receipt: Receipt, claim = neededClaim(receipt)): CallAnswer {
  const { decision, verb, note } = receipt;
  const state =
    decision === 'allowed' || decision === 'approved' || decision === 'waiting' ? decision : 'denied';
  return {
    call_id: receipt.call_id ?? '',
    state,
    verb: verb === undefined || verb === 'connect' ? null : verb,
    code: (receipt.code ?? null) as CallAnswer['code'],
    reason: receipt.reason ?? '',
    runs_in: receipt.runs_in ?? 'host',
    claim: state !== 'denied' && (claim || receipt.claimed_at !== undefined),
    ...(note && { note }),
  };
}
