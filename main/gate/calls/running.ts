import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Json } from '../../../engine/json.ts';
import type { RunResult } from '../ports.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { isPermitted } from './ledger.ts';
import type { OpenCall } from './open-call.ts';
import { CLAIM_SPAN, LAPSED, type OpenCalls } from './open-calls.ts';
import type { GateParts } from './parts.ts';

/** The answer of `POST /v1/calls/ID/execute`. */
export interface Execution {
  outcome: string;
  result?: Json;
  error?: string;
  receipt: Receipt;
}

const DUPLICATE = {
  code: 'duplicate',
  reason: 'An identical call shared this approval and used it. Do not retry.',
} as const;

export function refuseUnlessClaimable(receipt: Receipt): void {
  if (receipt.decision === 'waiting') throw new Refusal('waiting', 'The call still waits for the founder.');
  if (!isPermitted(receipt))
    throw new Refusal(receipt.code ?? 'denied', receipt.reason ?? 'The call was denied.');
  if (receipt.claimed_at !== undefined || receipt.outcome)
    throw new Refusal('claimed', 'The call has been claimed already.');
}

export function artifactUrl(url: string | undefined): string | undefined {
  return url !== undefined && /^https?:\/\//i.test(url) ? clip(redactText(url), 2048) : undefined;
}

function outcomeFields({ outcome, error, url, artifactId, refused }: RunResult): Partial<ReceiptFields> {
  return {
    outcome,
    error: error && clip(redactText(error), 500),
    url: artifactUrl(url),
    artifact_id: artifactId && clip(redactText(artifactId), 200),
    released: refused && outcome !== 'may_have_run' && outcome !== 'ok' ? true : undefined,
  };
}

/** Claims, and the runs of tools that the app runs: each at most once. */
export class Running {
  readonly #parts: GateParts;
  readonly #calls: OpenCalls;
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(parts: GateParts, calls: OpenCalls) {
    this.#parts = parts;
    this.#calls = calls;
  }

  claim(open: OpenCall, by: 'app' | 'host'): void {
    const now = this.#parts.clock.now();
    if (!open.queued && now - open.openedAt >= CLAIM_SPAN) this.#calls.void(open, LAPSED);
    refuseUnlessClaimable(open.receipt);
    for (const sibling of [...open.siblings]) if (sibling !== open) this.#calls.void(sibling, DUPLICATE);
    this.#calls.amend(open, { claimed_at: now, claimed_by: by });
    open.charge?.onRun?.();
  }

  async execute(open: OpenCall): Promise<Execution> {
    if (!open.run) {
      const run = this.#run(open);
      this.#underWay.add(run);
      await run.finally(() => this.#underWay.delete(run));
    }
    const { outcome = 'running', result, error } = open.run?.result ?? {};
    return { outcome, result, error, receipt: open.receipt };
  }

  async #run(open: OpenCall): Promise<void> {
    const { doubts, grants, queue, tripwires } = this.#parts;
    const { tool, call, role, decision } = open.judged;
    if (!tool.run) throw new Refusal('not_run_by_app', `${decision.tool} is run by the agent's host.`);
    refuseUnlessClaimable(open.receipt);
    const changes = decision.verb !== 'look';
    if (changes) doubts.add(open.receipt);
    if (open.queued) queue.remove(open.receipt.id);
    this.claim(open, 'app');
    open.run = {};

    let result: RunResult;
    try {
      const context = {
        call,
        role: role?.name,
        principal: role?.principal,
        verb: decision.verb,
        receiptId: open.receipt.id,
      };
      result = await tool.run(context);
    } catch (error) {
      result = {
        outcome: changes && !(error instanceof Refusal) ? 'may_have_run' : 'error',
        error: redactText(messageOf(error)),
      };
    }
    open.run.result = result;
    try {
      this.#calls.amend(open, outcomeFields(result));
      if (open.receipt.released) grants.refund(open.receipt);
      if (changes && result.outcome !== 'may_have_run') doubts.remove(open.receipt);
      if (!changes && result.outcome === 'ok')
        tripwires.noteLook(role?.name, decision.tool, result.result ?? null);
    } catch (error) {
      // The call has run, and hiding its result would invite a retry.
      console.error(`The outcome of ${open.receipt.id} could not be stored: ${messageOf(error)}`);
    }
  }

  async finished(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }
}
