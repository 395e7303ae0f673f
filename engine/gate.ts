import type { CallAnswer, CallRequest, Denial } from './call.ts';
import { HOST_PROMPT, HostPrompts } from './calls/host-prompts.ts';
import { denied, judge, passesHalt, stopOf } from './calls/judge.ts';
import {
  answerOf,
  needsClaim,
  receiptFields,
  type Badge,
  type Judged,
  type Understood,
} from './calls/judged.ts';
import { isPermitted } from './calls/ledger.ts';
import { OpenCall } from './calls/open-call.ts';
import { CLAIM_SPAN, LAPSED, OpenCalls } from './calls/open-calls.ts';
import type { GateExtensions, GateParts } from './calls/parts.ts';
import { QUEUE_SPAN } from './calls/queue.ts';
import { RESTARTED, voidStored } from './calls/recovery.ts';
import { artifactUrl, refuseUnlessClaimable, Running, type Execution } from './calls/running.ts';
import { Understanding } from './calls/understanding.ts';
import { Waiting } from './calls/waiting.ts';
import { messageOf, Refusal } from './errors.ts';
import type { JsonObject } from './json.ts';
import { usableVerbs } from './policy/decide.ts';
import type { ToolDefaults, ToolListing } from './ports.ts';
import type { Receipt } from './receipts/receipt.ts';
import type { ReceiptFields } from './receipts/receipts.ts';

const NEEDS_HUMAN: Denial = {
  code: 'needs_human',
  reason: "This call needs the founder's approval, and nobody is there to give it.",
};
const OVERFLOW: Denial = { code: 'overflow', reason: 'Too many calls from this agent are waiting already.' };
const WITHDRAWN: Denial = { code: 'withdrawn', reason: 'The agent withdrew the call.' };
const QUEUED = {
  code: 'queued',
  reason: 'Queued for the founder. It has not run; it will run once if they approve. Do not retry it.',
};

/** The one path that every call takes. */
export class Gate {
  readonly #parts: GateParts;
  readonly #extensions: () => GateExtensions;
  readonly #understanding: Understanding;
  readonly #calls: OpenCalls;
  readonly #waiting: Waiting;
  readonly #running: Running;
  readonly #prompts = new HostPrompts();

  constructor(parts: GateParts, extensions: () => GateExtensions) {
    this.#parts = parts;
    this.#extensions = extensions;
    this.#understanding = new Understanding(parts.policy, () => extensions().toolSources);
    this.#calls = new OpenCalls(parts);
    this.#running = new Running(parts, this.#calls);
    this.#waiting = new Waiting(parts, this.#calls, {
      recheck: (open) => this.#recheck(open),
      approved: (open) => this.#onApproved(open),
    });
    parts.halt.onChange(({ stopped, role }) => stopped && this.#onStopped(role));
  }

  /** Decides a call. Its receipt is committed before this returns. */
  submit(badge: Badge, request: CallRequest): CallAnswer {
    let understood: Understood | undefined;
    try {
      const reading = this.#understanding.read(badge, request);
      understood = reading.understood;
      const known = this.#find(badge.profile, request.call_id);
      if (known) {
        this.#understanding.requireSame(known, understood);
        return this.#answer(known, understood.tool.run !== undefined);
      }
      return reading.denial ? this.#record(denied(understood, reading.denial)) : this.#decide(understood);
    } catch (error) {
      if (error instanceof Refusal && error.code === 'conflict') throw error;
      return this.#failClosed(understood ?? this.#understanding.asSpelt(badge, request), error);
    }
  }

  #decide(understood: Understood): CallAnswer {
    const { grants, queue, clock, isAttended } = this.#parts;
    const { call, tool, role } = understood;
    const twin = this.#waiting.twinOf(understood);
    const { onPermitted, ...judged } = judge(this.#parts, this.#extensions(), understood, {
      ownReservation: twin?.receipt.id,
    });
    const { decision } = judged;
    const refuse = (denial: Denial): CallAnswer => this.#record(denied(understood, denial, decision));
    if (decision.code) return this.#record(judged);
    // It was weighed against the twin's reservation, so it must not run beside the twin.
    decision.needsCard ||= twin !== undefined;
    if ((needsClaim(decision) || tool.run) && !this.#calls.hasRoom(call.profile)) return refuse(OVERFLOW);
    if (call.tool === HOST_PROMPT && this.#prompts.take(call, clock.now())) {
      Object.assign(decision, { needsCard: false, reason: 'The founder has just approved this command.' });
    }
    const permit = (fields?: Partial<ReceiptFields>, twinToJoin?: OpenCall): CallAnswer => {
      onPermitted?.();
      return this.#record(judged, fields, twinToJoin);
    };
    if (!decision.needsCard) return permit();

    if (twin && (twin.queued || (judged.insists && !twin.judged.insists)))
      return refuse({
        code: 'duplicate',
        reason: 'The same call is waiting for the founder already. Do not retry it.',
      });
    const grant = twin ? undefined : grants.use(judged);
    if (grant) {
      const approver = { choice: 'grant', surface: 'window', decided_by: grant.id };
      return permit({ decision: 'allowed', reason: 'The founder approved this call in advance.', approver });
    }
    if (!this.#waiting.hasRoom(call.profile)) return refuse(OVERFLOW);
    if (twin) return permit({ retry_of: twin.receipt.id, released: decision.money && true }, twin);
    if (call.unattended && role?.unattended === 'queue' && tool.run && queue.isUnlocked)
      return permit(QUEUED);
    return isAttended ? permit() : refuse(NEEDS_HUMAN);
  }

  #record(judged: Judged, fields?: Partial<ReceiptFields>, twin?: OpenCall): CallAnswer {
    const { receipts, clock, queue, tripwires } = this.#parts;
    const receipt = receipts.open(Object.assign(receiptFields(judged), fields));
    let known: OpenCall | Receipt = receipt;
    if (isPermitted(receipt) && (needsClaim(judged.decision) || judged.tool.run)) {
      const open = (known = new OpenCall(judged, receipt, clock.now()));
      open.queued = receipt.code === 'queued';
      this.#calls.add(open, open.queued ? QUEUE_SPAN + CLAIM_SPAN : CLAIM_SPAN);
      if (open.queued) queue.add(receipt.id, this.#understanding.selfContained(judged));
      if (twin) this.#waiting.join(open, twin);
      else if (open.isWaiting) this.#waiting.raise(open);
    }
    tripwires.noteCall(receipt);
    return this.#answer(known);
  }

  #failClosed(understood: Understood, error: unknown): CallAnswer {
    const { profile, id } = understood.call;
    const denial: Denial = {
      code: 'gate_error',
      reason: `Countersign could not decide this call: ${messageOf(error)}`,
    };
    const open = this.#calls.get(profile, id);
    try {
      if (open) this.#calls.void(open, denial);
      else this.#record(denied(understood, denial));
    } catch {
      console.error(`${denial.reason} Its receipt could not be stored either.`);
    }
    return { call_id: id, state: 'denied', verb: null, ...denial, runs_in: 'host', claim: false };
  }

  #find(profile: string, callId: string): OpenCall | Receipt | undefined {
    return this.#calls.get(profile, callId) ?? this.#parts.receipts.ofCall(profile, callId);
  }

  #require(profile: string, callId: string): OpenCall | Receipt {
    const known = this.#find(profile, callId);
    if (!known) throw new Refusal('not_found', 'This badge has made no call with that id.');
    return known;
  }

  /** A call's present state. Halt has voided open calls already; one that is only on record is stopped here. */
  #answer(known: OpenCall | Receipt, runsInApp = false): CallAnswer {
    if (known instanceof OpenCall) {
      if (known.isWaiting) void this.#waiting.poll(known, 0);
      if (known.isPending || !isPermitted(known.receipt)) return known.answer;
    }
    const [receipt, answer] =
      known instanceof OpenCall ? [known.receipt, known.answer] : [known, answerOf(known, { runsInApp })];
    const stop =
      answer.state !== 'denied' && !passesHalt(receipt) && stopOf(this.#parts, receipt.role, receipt.via);
    const isExit = known instanceof OpenCall && known.judged.decision.exit;
    return stop && !isExit ? { ...answer, state: 'denied', ...stop } : answer;
  }

  async wait(profile: string, callId: string, seconds: number, hangUp?: AbortSignal): Promise<CallAnswer> {
    const known = this.#require(profile, callId);
    if (known instanceof OpenCall) await this.#waiting.poll(known, seconds * 1000, hangUp);
    return this.#answer(known);
  }

  withdraw(profile: string, callId: string): CallAnswer {
    const known = this.#require(profile, callId);
    if (known instanceof OpenCall) this.#calls.void(known, WITHDRAWN);
    else if (isPermitted(known) && !known.claimed_at && !known.outcome) {
      // It needed no claim, so it may have run: the decision stays on record.
      return this.#answer(this.#parts.receipts.amend(known, { outcome: 'withdrawn' }));
    }
    return this.#answer(known);
  }

  claim(badge: Badge, callId: string, tool: string, input: JsonObject): CallAnswer {
    const known = this.#require(badge.profile, callId);
    this.#understanding.requireSameTool(known, badge, tool, input);
    if (known instanceof OpenCall) {
      const { run, hostMayRun } = known.judged.tool;
      if (known.queued || (run && !hostMayRun))
        throw new Refusal('run_by_app', 'Countersign runs this call itself.');
      this.#running.claim(known);
      return known.answer;
    }
    const now = this.#parts.clock.now();
    const answer = this.#answer(known);
    refuseUnlessClaimable(known);
    if (answer.state === 'denied') throw new Refusal(answer.code ?? 'denied', answer.reason);
    // A ship or money call can be claimed only while it is open.
    const hasLapsed =
      now - Date.parse(known.ts) >= CLAIM_SPAN ||
      known.verb === 'ship' ||
      known.amount_exact !== undefined ||
      known.approver;
    if (hasLapsed) throw new Refusal(LAPSED.code, LAPSED.reason);
    return answerOf(this.#parts.receipts.amend(known, { claimed_at: now }));
  }

  async execute(profile: string, callId: string): Promise<Execution> {
    const known = this.#require(profile, callId);
    if (known instanceof OpenCall) return this.#running.execute(known);
    if (known.claimed_at && known.outcome)
      return { outcome: known.outcome, error: known.error, receipt: known };
    refuseUnlessClaimable(known);
    throw new Refusal('not_run_by_app', 'Countersign does not run this call, or no longer holds its input.');
  }

  /** The host's word on how a call went. It completes the receipt, and never releases money. */
  report(profile: string, callId: string, outcome: string, url?: string): Receipt {
    const known = this.#require(profile, callId);
    const open = known instanceof OpenCall ? known : undefined;
    const receipt = known instanceof OpenCall ? known.receipt : known;
    if (!isPermitted(receipt) || receipt.decision === 'waiting') refuseUnlessClaimable(receipt);
    if (receipt.outcome || open?.run) throw new Refusal('conflict', 'The call has an outcome already.');
    const change = { outcome, url: artifactUrl(url) };
    if (!open) return this.#parts.receipts.amend(receipt, change);
    // A host that ran the call without claiming it has spent its money all the same.
    if (open.isPending) this.#running.claim(open);
    this.#calls.amend(open, change);
    return open.receipt;
  }

  /** Whether a call that was permitted still would be, and by no stricter path. */
  #recheck({ judged, receipt, siblings }: OpenCall): Denial | undefined {
    const { understood, denial } = this.#understanding.read(judged.badge, judged.request);
    if (denial) return denial;
    const ownReservation = [...siblings].find((open) => !open.receipt.released)?.receipt.id;
    const { decision, exception, insists } = judge(this.#parts, this.#extensions(), understood, {
      ownReservation,
      again: true,
    });
    if (decision.code) return { code: decision.code, reason: decision.reason };
    const isSame =
      understood.inputHash === judged.inputHash &&
      understood.role?.name === receipt.role &&
      understood.role?.principal === judged.role?.principal &&
      decision.money?.amount.toFixed() === receipt.amount_exact &&
      String(understood.tool.preview?.argv) === String(judged.tool.preview?.argv) &&
      (!exception || judged.exception !== undefined) &&
      (!insists || judged.insists) &&
      (!decision.needsCard || judged.decision.needsCard);
    return isSame
      ? undefined
      : { code: 'policy_changed', reason: 'Things have changed since this call was decided. Ask again.' };
  }

  #onApproved(open: OpenCall): void {
    this.#prompts.remember(open.judged.call, this.#parts.clock.now());
    if (!open.queued) return;
    this.#running
      .execute(open)
      .catch((error: unknown) => this.#calls.void(open, { code: 'gate_error', reason: messageOf(error) }));
  }

  #onStopped(role: string | undefined): void {
    const { grants, queue, receipts } = this.#parts;
    const isStopped = (receipt: Pick<Receipt, 'role' | 'via'>): boolean =>
      role === undefined || receipt.role === role || receipt.via === role;
    const stop = stopOf(this.#parts, role) ?? WITHDRAWN;
    for (const open of this.#calls.pending()) {
      const isPlainLook = open.receipt.verb === 'look' && !open.judged.decision.needsCard;
      if (isStopped(open.receipt) && !isPlainLook) this.#calls.void(open, stop);
    }
    // Queued calls that have not been raised again: the halt came from the command line, with no app running.
    for (const receipt of queue.receiptIds.flatMap((id) => receipts.get(id) ?? [])) {
      if (isStopped(receipt)) voidStored(this.#parts, receipt, stop);
    }
    grants.end(role ? `Role ${role} was paused.` : 'All agents were halted.', isStopped);
  }

  /** Call after the policy, or anything else that decisions rest on, has changed. */
  recheckOpenCalls(): void {
    for (const open of this.#calls.pending()) {
      const denial = this.#recheck(open);
      if (denial) this.#calls.void(open, denial);
    }
  }

  voidCalls(isAffected: (receipt: Receipt) => boolean, denial: Denial): void {
    for (const open of this.#calls.pending()) if (isAffected(open.receipt)) this.#calls.void(open, denial);
  }

  /** Raises the cards of calls that were queued before a restart. The queue must be unlocked. */
  restoreQueue(): void {
    const { queue, receipts, ledger } = this.#parts;
    for (const receipt of queue.receiptIds.flatMap((id) => receipts.get(id) ?? [])) {
      if (this.#calls.get(receipt.profile ?? '', receipt.call_id ?? '')) continue;
      const stored = receipt.decision === 'waiting' ? queue.read(receipt.id) : undefined;
      const reading = stored && this.#understanding.read(stored.badge, stored.request);
      const options = { ownReservation: receipt.id, again: true };
      const judged =
        reading && !reading.denial && judge(this.#parts, this.#extensions(), reading.understood, options);
      if (!judged || judged.decision.code) {
        const { code, reason } = (judged && judged.decision) || RESTARTED;
        voidStored(this.#parts, receipt, { code: code ?? RESTARTED.code, reason });
        continue;
      }
      ledger.note(receipt);
      const open = Object.assign(new OpenCall(judged, receipt, Date.parse(receipt.ts)), { queued: true });
      this.#calls.add(open, QUEUE_SPAN + CLAIM_SPAN);
      this.#waiting.raise(open);
    }
  }

  noteSubagent(profile: string, sessionId: string, parent: string): void {
    this.#understanding.lineage.note(profile, sessionId, { parent });
  }

  listTools(): ToolListing[] {
    return this.#extensions().toolSources.flatMap((source) => source.list());
  }

  /** Whether some input would let the profile call the tool, halt and limits aside. */
  mayUse(profile: string, tool: string, defaults?: ToolDefaults): boolean {
    const policy = this.#parts.policy();
    return usableVerbs(policy, policy.roleOf(profile), tool, defaults).length > 0;
  }

  /** Denies what is still pending, queued calls aside, and waits for runs that are under way. */
  async close(): Promise<void> {
    for (const open of this.#calls.pending()) {
      if (!open.queued)
        this.#calls.void(open, {
          code: 'restarted',
          reason: 'Countersign was stopped before this call ran.',
        });
    }
    this.#waiting.close();
    this.#calls.close();
    await this.#running.finished();
  }
}
