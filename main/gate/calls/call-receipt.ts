// What a receipt keeps of a call. An agent's text is masked here, and cards and the queue take it from here.
import { actionKey, hashCall } from '../../../engine/hashes.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { longInputs } from '../../../engine/policy/outline.ts';
import type { EffectReport } from '../../../engine/safeguards/plain-effect.ts';
import { redact, redactText, outlineOf } from '../../../engine/text/redact.ts';
import { clip, plural } from '../../../engine/text/visible.ts';
import { needsClaim, type Verdict } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import type { ResolvedCall } from './resolver.ts';

export interface DecidedCall<Given extends Verdict = Verdict> extends ResolvedCall {
  verdict: Given;
  /** Absent for a call that could not be read. */
  report?: EffectReport;
  /** Where the shell was taken to be, and where the call would leave it if that differs. */
  folders?: string[];
  movesTo?: string[];
}

/** As long as the longest `cwd` that the endpoint takes. Text from inside an input has no bound of its own. */
const LONGEST_TEXT = 4096;
/** In characters of JSON. */
const LARGEST_INPUT = 65_536;

const recorded = (text: string): string => clip(redactText(text), LONGEST_TEXT);

/** An agent's text as a receipt keeps it. */
export const recordedText = (text: string | undefined): string | undefined => text && recorded(text);

/**
 * What a receipt keeps of a masked input while its call has not been let through. Receipts of ships are never
 * removed, so without a bound an agent could fill the disk with calls that are refused.
 */
export function boundedInput(input: JsonObject): Pick<Receipt, 'input' | 'input_cut'> {
  const { length } = JSON.stringify(input);
  if (length <= LARGEST_INPUT) return { input };
  const outline = outlineOf(input);
  const fits = JSON.stringify(outline).length <= LARGEST_INPUT;
  return { input: fits ? outline : { '…': `[${plural(length, 'character')}]` }, input_cut: true };
}

/** A ship's input, or that of any call that needs a claim, is kept whole. The rest are kept in outline. */
const isKeptWhole = (verdict: Verdict): boolean =>
  verdict.kind === 'deny' ? verdict.ruling.verb === 'ship' : needsClaim(verdict);

/** Undefined for a call whose receipt keeps only an outline. */
export const maskedInput = ({ call, verdict }: DecidedCall): JsonObject | undefined =>
  isKeptWhole(verdict) ? redact(call.input) : undefined;

function inputFields({ call, verdict }: DecidedCall, masked: JsonObject | undefined): Partial<ReceiptFields> {
  if (!masked) return { ...boundedInput(outlineOf(call.input)), long_inputs: longInputs(call.input) };
  if (verdict.kind === 'allow') return { input: masked };
  // The queue keeps the values, encrypted, until the call is settled.
  const isQueued = verdict.kind === 'ask' && verdict.through === 'queue';
  return boundedInput(
    isQueued ? Object.fromEntries(Object.keys(masked).map((key) => [key, '[queued]'])) : masked,
  );
}

function verdictFields(
  verdict: Verdict,
  retryOf: string | undefined,
): Pick<Receipt, 'decision'> & Partial<ReceiptFields> {
  switch (verdict.kind) {
    case 'deny':
      return {
        decision: verdict.code === 'needs_human' ? 'NEEDS_HUMAN' : 'denied',
        code: verdict.code,
        outcome: 'not_run',
      };
    case 'ask':
      return {
        decision: 'waiting',
        code: verdict.through === 'queue' ? 'queued' : undefined,
        needs_own_card: verdict.needsOwnCard || undefined,
        exception: verdict.exception,
        retry_of: retryOf,
        // The call whose card it shares holds the money for both.
        released: retryOf && verdict.charges.money ? true : undefined,
      };
    case 'allow': {
      const { grantId } = verdict.charges;
      const approver =
        grantId === undefined ? undefined : { choice: 'grant', surface: 'window', decided_by: grantId };
      return { decision: 'allowed', approver };
    }
  }
}

/** `retryOf` is the receipt of the identical call whose card this one shares. */
export function receiptFields(
  decided: DecidedCall,
  masked: JsonObject | undefined,
  retryOf?: string,
): ReceiptFields {
  const { call, role, via, verdict } = decided;
  const { tool, toolkit, verb, rule, money } = verdict.ruling;
  const { inputHash, folder } = call;
  const isHashed = masked !== undefined || verb === 'draft';
  const said = verdictFields(verdict, retryOf);
  const fields: ReceiptFields = {
    call_id: call.id,
    profile: call.profile,
    role: role?.name,
    principal: call.action.kind === 'remote' ? role?.principal : undefined,
    via,
    hermes_tool: recordedText(call.wrapper ?? call.tool),
    tool: recorded(tool),
    toolkit: recordedText(toolkit ?? undefined),
    verb: verb ?? undefined,
    rule: rule ?? undefined,
    decision: said.decision,
    reason: recorded(verdict.reason),
    action_key: actionKey(role?.name, inputHash, call.workOrder),
    input_hash: isHashed ? inputHash : undefined,
    call_hash: isHashed ? hashCall(inputHash, folder) : undefined,
    runs_in: call.runsInApp ? 'app' : undefined,
    amount: money && Number(money.amount),
    amount_exact: money?.amount.toFixed(),
    currency: money?.currency,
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
  };
  // A spread inside the literal would slow every call.
  return Object.assign(fields, said, inputFields(decided, masked));
}
