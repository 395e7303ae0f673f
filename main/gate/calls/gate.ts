// The one path that every call takes.
import type { Call, CallAnswer, CallRequest, Denial } from '../../../engine/call.ts';
import { findCall, followUp, presentAnswer, type FollowUp } from './follow-up.ts';
import { HOST_PROMPT, HostPrompts } from './host-prompts.ts';
import { denied, judge } from './judge.ts';
import { needsClaim, receiptFields, type Badge, type Judged, type Understood } from './judged.ts';
import { isPermitted } from './ledger.ts';
import { OpenCall } from './open-call.ts';
import { OpenCalls } from './open-calls.ts';
import type { GateExtensions, GateParts, Workings } from './parts.ts';
import { keysOnly } from './queue.ts';
import { Running } from './running.ts';
import { recheck, restoreQueue, voidStopped } from './recheck.ts';
import { Understanding } from './resolver.ts';
import { Waiting } from './waiting.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { usableVerbs } from '../../../engine/policy/decide.ts';
import type { ToolDefaults, ToolListing } from '../../../engine/tools/tool.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';

export interface Gate extends FollowUp {
  /** Decides a call. Its receipt is committed before this returns. */
  submit(badge: Badge, request: CallRequest): CallAnswer;
  /** Call after the policy, or anything else that decisions rest on, has changed. */
  recheckOpenCalls(): void;
  voidCalls(isAffected: (receipt: Receipt) => boolean, denial: Denial): void;
  revokeGrant(id: string): void;
  restoreQueue(): void;
  listTools(): ToolListing[];
  /** Whether some input would let the profile call the tool, halt and limits aside. */
  mayUse(profile: string, tool: string, defaults?: ToolDefaults): boolean;
  /** Denies what is still pending, queued calls aside, and waits for runs that are under way. */
  close(): Promise<void>;
}

const NEEDS_HUMAN: Denial = {
  code: 'needs_human',
  reason: "This call needs the founder's approval, and nobody is there to give it.",
};
const OVERFLOW: Denial = { code: 'overflow', reason: 'Too many calls from this agent are waiting already.' };
const DUPLICATE: Denial = {
  code: 'duplicate',
  reason: 'The same call waits for the founder. Do not retry it.',
};
const STOPPED: Denial = { code: 'restarted', reason: 'Countersign was stopped before this call ran.' };
const QUEUED = {
  code: 'queued',
  reason: 'Queued for the founder. It has not run; it will run once if they approve. Do not retry it.',
};

function record(
  workings: Workings,
  judged: Judged,
  fields?: Partial<ReceiptFields>,
  twin?: OpenCall,
): CallAnswer {
  const { parts, calls, waiting, understanding } = workings;
  const receipt = parts.receipts.open(receiptFields(judged, fields));
  const staysOpen = isPermitted(receipt) && (needsClaim(judged.decision) || judged.tool.run);
  const open = staysOpen ? new OpenCall(judged, receipt, parts.clock.now()) : undefined;
  if (open) {
    calls.add(open);
    if (open.queued) parts.queue.add(receipt.id, understanding.selfContained(judged));
    if (twin) waiting.join(open, twin);
    else if (open.isWaiting) waiting.raise(open);
  }
  parts.tripwires.noteCall(receipt);
  return presentAnswer(workings, open ?? receipt);
}

/** Whether two calls are held to the same mandate and budget. */
const isSameRun = (first: Call, second: Call): boolean =>
  first.job?.id === second.job?.id &&
  first.job?.run === second.job?.run &&
  first.rootSessionId === second.rootSessionId;

function decide(workings: Workings, understood: Understood): CallAnswer {
  const { parts, calls, waiting, prompts } = workings;
  const { call, tool, role } = understood;
  const twin = waiting.twinOf(understood);
  const judged = judge(parts, workings.extensions(), understood, {
    ownReservation: twin?.reservation,
    again: twin && isSameRun(twin.judged.call, call),
  });
  const { decision } = judged;
  const refuse = (denial: Denial): CallAnswer => record(workings, denied(understood, denial, decision));
  const permit = (fields?: Partial<ReceiptFields>): CallAnswer => {
    judged.charge?.onPermitted?.();
    // A call that needs a claim is known to run, or not to, only later.
    if (!needsClaim(decision)) judged.charge?.onRun?.();
    else judged.charge ??= twin?.judged.charge;
    return record(workings, judged, fields, twin);
  };
  if (decision.code) return record(workings, judged);
  if ((needsClaim(decision) || tool.run) && !calls.hasRoom(call.profile)) return refuse(OVERFLOW);

  if (twin) {
    // It was weighed against the twin's reservation, so it shares the twin's card or does not run.
    decision.needsCard = true;
    if (twin.queued || (judged.insists && !twin.judged.insists)) return refuse(DUPLICATE);
    if (!waiting.hasRoom(call.profile)) return refuse(OVERFLOW);
    return permit({ retry_of: twin.receipt.id, released: decision.money && true });
  }
  if (call.tool === HOST_PROMPT && prompts.take(call, parts.clock.now())) {
    Object.assign(decision, { needsCard: false, reason: 'The founder has just approved this command.' });
  }
  if (!decision.needsCard) return permit();

  const grant = parts.grants.use(judged);
  if (grant) {
    const approver = { choice: 'grant', surface: 'window', decided_by: grant.id };
    return permit({ decision: 'allowed', reason: 'The founder approved this call in advance.', approver });
  }
  if (!waiting.hasRoom(call.profile)) return refuse(OVERFLOW);
  if (call.unattended && role?.unattended === 'queue' && tool.run && parts.queue.isUnlocked)
    return permit({ ...QUEUED, input: keysOnly(call.input) });
  return parts.isAttended ? permit() : refuse(NEEDS_HUMAN);
}

function failClosed(workings: Workings, understood: Understood, error: unknown): CallAnswer {
  const { profile, id } = understood.call;
  const denial: Denial = {
    code: 'gate_error',
    reason: `Countersign could not decide this call: ${messageOf(error)}.`,
  };
  const open = workings.calls.get(profile, id);
  try {
    if (open) workings.calls.void(open, denial);
    else record(workings, denied(understood, denial));
  } catch {
    console.error(`${denial.reason} Its receipt could not be stored either.`);
  }
  return { call_id: id, state: 'denied', verb: null, ...denial, runs_in: 'host', claim: false };
}

function submit(workings: Workings, badge: Badge, request: CallRequest): CallAnswer {
  const { understanding, waiting } = workings;
  let understood: Understood | undefined;
  try {
    const reading = understanding.read(badge, request);
    understood = reading.understood;
    const known = findCall(workings, badge.profile, request.call_id);
    if (known) {
      understanding.requireSame(known, understood);
      // Asking again counts as polling.
      if (known instanceof OpenCall) void waiting.poll(known, 0);
      return presentAnswer(workings, known);
    }
    return reading.denial
      ? record(workings, denied(understood, reading.denial))
      : decide(workings, understood);
  } catch (error) {
    if (error instanceof Refusal && error.code === 'conflict') throw error;
    return failClosed(workings, understood ?? understanding.asSpelt(badge, request), error);
  }
}

export function createGate(parts: GateParts, extensions: () => GateExtensions): Gate {
  const understanding = new Understanding(parts.policy, () => extensions().toolSources, parts.lineage);
  const calls = new OpenCalls(parts);
  const running = new Running(parts, calls);
  const prompts = new HostPrompts();
  const waiting: Waiting = new Waiting(parts, calls, {
    recheck: (open) => recheck(workings, open),
    approved(open) {
      prompts.remember(open.judged.call, parts.clock.now());
      if (!open.queued) return;
      running
        .execute(open)
        .catch((error: unknown) => calls.void(open, { code: 'gate_error', reason: messageOf(error) }));
    },
  });
  const workings: Workings = { parts, extensions, understanding, calls, waiting, running, prompts };
  parts.halt.onChange(({ stopped, role }) => stopped && voidStopped(workings, role));

  return {
    ...followUp(workings),
    submit: (badge, request) => submit(workings, badge, request),
    recheckOpenCalls() {
      for (const open of calls.pending()) {
        const denial = recheck(workings, open);
        if (denial) calls.void(open, denial);
      }
    },
    voidCalls(isAffected, denial) {
      for (const open of calls.pending()) if (isAffected(open.receipt)) calls.void(open, denial);
    },
    revokeGrant(id) {
      const denial: Denial = { code: 'revoked', reason: 'The approval of this call was revoked.' };
      this.voidCalls(({ approver }) => approver?.decided_by === id, denial);
      parts.grants.end('Revoked.', (grant) => grant.id === id);
    },
    restoreQueue: () => restoreQueue(workings),
    listTools: () => extensions().toolSources.flatMap((source) => source.list()),
    mayUse: (profile, tool, defaults) =>
      usableVerbs(parts.policy(), parts.policy().roleOf(profile), tool, defaults).length > 0,
    close() {
      for (const open of calls.pending()) if (!open.queued) calls.void(open, STOPPED);
      waiting.close();
      calls.close();
      return running.finished();
    },
  };
}
