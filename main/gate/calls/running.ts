// Claims, and the runs of tools that the app runs: each at most once.
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { ExecuteAnswer } from '../../protocol/execution.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { RunResult } from '../ports.ts';
import type { ReceiptFields } from '../receipts/receipts.ts';
import { CLAIM_SPAN, neededClaim, answerOf, stateOf } from './call-state.ts';
import { isQueued, LAPSED, type OpenCall, type OpenCalls } from './open-calls.ts';
import type { Queue } from './queue.ts';
import type { Tripwires } from './tripwires.ts';
import type { UnconfirmedRuns } from './unconfirmed-runs.ts';

const DUPLICATE = {
  code: 'duplicate',
  reason: 'An identical call shared this approval and used it. Do not retry.',
} as const;

export function requireReady(receipt: Receipt): void {
  const state = stateOf(receipt);
  if (state === 'waiting') throw new Refusal('waiting', 'The call still waits for the founder.');
  if (state === 'denied')
    throw new Refusal(answerOf(receipt).code ?? 'denied', receipt.reason ?? 'The call was denied.');
  if (state !== 'ready') throw new Refusal('claimed', 'The call has been claimed already.');
}

export function artifactUrl(url: string | undefined): string | undefined {
  return url !== undefined && /^https?:\/\//i.test(url) ? clip(redactText(url), 2048) : undefined;
}

const outcomeFields = ({ outcome, error, url, artifactId }: RunResult): Partial<ReceiptFields> => ({
  outcome,
  error: error && clip(redactText(error), 500),
  url: artifactUrl(url),
  artifact_id: artifactId && clip(redactText(artifactId), 200),
});

export type Running = ReturnType<typeof createRunning>;

export function createRunning(
  clock: Clock,
  calls: OpenCalls,
  unconfirmedRuns: UnconfirmedRuns,
  queue: Queue,
  tripwires: Tripwires,
) {
  const underWay = new Set<Promise<unknown>>();

  function claim(receipt: Receipt, by: 'app' | 'host'): Receipt {
    requireReady(receipt);
    const open = calls.get(receipt);
    const isLate = clock.now() - (open?.openedAt ?? Date.parse(receipt.ts)) >= CLAIM_SPAN;
    // A call that needs a claim gets one only while it is open, where a halt or a policy change can still reach it.
    if (open ? isLate && !isQueued(open) : isLate || neededClaim(receipt)) {
      if (open) calls.void(open, LAPSED);
      throw new Refusal(LAPSED.code, LAPSED.reason);
    }
    for (const other of [...(open?.group.calls ?? [])]) if (other !== open) calls.void(other, DUPLICATE);
    // Voiding a duplicate may have handed its money to this call, so its receipt is taken afresh.
    const claimed = calls.amend(open?.receipt ?? receipt, { claimed_at: clock.now(), claimed_by: by });
    open?.reservation?.onRun();
    return claimed;
  }

  async function execute(open: OpenCall): Promise<ExecuteAnswer> {
    if (!open.run) {
      const running = run(open);
      underWay.add(running);
      await running.finally(() => underWay.delete(running));
    }
    const { outcome = 'running', result, error } = open.run?.result ?? {};
    return { outcome, result, error, receipt: open.receipt };
  }

  async function run(open: OpenCall): Promise<void> {
    const { call, role, receipt } = open;
    const { tool, verb } = open.verdict.ruling;
    if (!open.tool.run) throw new Refusal('not_run_by_app', `${tool} is run by the agent's host.`);
    requireReady(receipt);
    const isChange = verb !== 'look';
    if (isChange) unconfirmedRuns.add(receipt);
    if (isQueued(open)) queue.remove(receipt.id);
    claim(receipt, 'app');
    open.run = {};

    let result: RunResult;
    try {
      const { name, principal } = role ?? {};
      result = await open.tool.run({ call, role: name, principal, verb, receiptId: receipt.id });
    } catch (error) {
      result = {
        outcome: error instanceof Refusal ? 'error' : 'may_have_run',
        error: redactText(messageOf(error)),
      };
    }
    // A look changes nothing, so one that got no answer has simply failed, and the founder need not check on it.
    if (!isChange && result.outcome === 'may_have_run') result = { ...result, outcome: 'error' };
    open.run.result = result;
    const { outcome, refused } = result;
    try {
      if (refused && outcome !== 'may_have_run' && outcome !== 'ok')
        calls.release(open.receipt, outcomeFields(result));
      else calls.amend(open.receipt, outcomeFields(result));
      if (isChange && outcome !== 'may_have_run') unconfirmedRuns.remove(receipt);
      if (!isChange && outcome === 'ok') tripwires.noteLook(role?.name, tool, result.result ?? null);
    } catch (error) {
      // The call has run, and hiding its result would invite a retry.
      console.error(`The outcome of ${receipt.id} could not be stored: ${messageOf(error)}`);
    }
  }

  return { claim, execute, finished: async (): Promise<void> => void (await Promise.allSettled(underWay)) };
}
