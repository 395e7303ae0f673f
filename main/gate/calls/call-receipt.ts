// What a receipt keeps of a call. An agent's text is masked here, and cards and the queue take it from here.
import type { Call } from '../../../engine/call.ts';
import type { ConfinedCall } from '../../../engine/confinement/confinement.ts';
import { actionKey, hashCall } from '../../../engine/hashes.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { maskEffect, maskFor } from '../../../engine/safeguards/mask.ts';
import type { EffectReport, PlainEffect } from '../../../engine/safeguards/plain-effect.ts';
import { OUTLINE_CHARACTERS, outlineOf, redact, redactText } from '../../../engine/text/redact.ts';
import { clip, plural } from '../../../engine/text/visible.ts';
import { needsClaim, type Verdict } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import type { ResolvedCall } from './resolver.ts';

export interface DecidedCall<Given extends Verdict = Verdict> extends ResolvedCall {
  verdict: Given;
  /** Absent for a call that could not be read. */
  report?: EffectReport;
  confined?: ConfinedCall;
  /** Where the shell was taken to be, and where the call would leave it if that differs. */
  folders?: string[];
  movesTo?: string[];
}

/** As long as the longest `cwd` that the endpoint takes. Text from inside an input has no bound of its own. */
const LONGEST_TEXT = 4096;
/** In characters of JSON. */
const LARGEST_INPUT = 65_536;

const MOST_EFFECTS = 100;
const LOOKS = new Set(['read', 'list', 'name', 'enter']);
/** They say what a call acts on, so they are kept whole. The text of a file or a message is not. */
const TARGET_INPUTS = ['command', 'code', 'path', 'url', 'workdir'];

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

const isForQueue = (verdict: Verdict): boolean => verdict.kind === 'ask' && verdict.through === 'queue';

/** Undefined for a call whose receipt keeps only an outline. */
export const maskedInput = ({ call, verdict }: DecidedCall): JsonObject | undefined =>
  isKeptWhole(verdict) ? redact(call.input) : undefined;

function outlineWithTargets({ input, action }: Call): Pick<Receipt, 'input' | 'input_cut'> {
  const outline = boundedInput(outlineOf(input));
  const long = [...TARGET_INPUTS, ...(action.kind === 'keystrokes' ? ['data'] : [])].flatMap((key) => {
    const text = input[key];
    return typeof text === 'string' && text.length > OUTLINE_CHARACTERS ? [[key, text] as const] : [];
  });
  if (long.length === 0) return outline;
  if (long.reduce((sum, [, text]) => sum + text.length, 0) > LARGEST_INPUT)
    return { ...outline, input_cut: true };
  return { ...outline, input: { ...outline.input, ...redact(Object.fromEntries(long)) } };
}

/** Past the limit, those with hazards are kept first, and then all but plain looks at files. */
export function effectFields({ call, report }: Pick<DecidedCall, 'call' | 'report'>): Partial<ReceiptFields> {
  if (!report) return {};
  const { home, project, effects } = report;
  const cut = effects.length - MOST_EFFECTS;
  const weight = ({ hazards, does }: PlainEffect): number => (hazards ? 2 : Number(!LOOKS.has(does)));
  const kept = cut > 0 ? effects.toSorted((one, other) => weight(other) - weight(one)) : effects;
  const mask = maskFor(call.input);
  return {
    effects: kept.slice(0, MOST_EFFECTS).map((effect) => maskEffect(effect, mask)),
    effects_cut: cut > 0 ? cut : undefined,
    project: recordedText(project),
    home,
  };
}

function inputFields({ call, verdict }: DecidedCall, masked: JsonObject | undefined): Partial<ReceiptFields> {
  if (!masked) return outlineWithTargets(call);
  if (verdict.kind === 'allow') return { input: masked };
  // The queue keeps the values, encrypted, until the call is settled.
  return boundedInput(
    isForQueue(verdict) ? Object.fromEntries(Object.keys(masked).map((key) => [key, '[queued]'])) : masked,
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
      const { grantId, namedBy } = verdict.charges;
      const [choice, by] = namedBy === undefined ? ['grant', grantId] : ['mandate', namedBy];
      const approver = by === undefined ? undefined : { choice, surface: 'window', decided_by: by };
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
    confined: verdict.confinedBy,
    leaves_sandbox: verdict.leavesSandbox,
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
  return Object.assign(
    fields,
    said,
    inputFields(decided, masked),
    isForQueue(verdict) ? {} : effectFields(decided),
  );
}
