// The one path that every call takes: adapt → analyse once → decide → commit → announce.
import type { CallAnswer, CallRequest, Denial } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { denyOutright } from '../../../engine/verdict.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import type { Clock } from '../../system/clock.ts';
import type { Cards } from '../cards/cards.ts';
import type { Grants } from '../grants/grants.ts';
import type { Halt } from '../halt/halt.ts';
import type { Badge, GateExtensions } from '../ports.ts';
import type { Receipts } from '../receipts/receipts.ts';
import { commit } from './commit.ts';
import { admitConfined } from './confined-calls.ts';
import { createDecider, failureToDecide } from './decider.ts';
import { createFollowUp } from './follow-up.ts';
import type { HostOffers } from './host-offers.ts';
import type { Ledger } from './ledger.ts';
import type { Lineage } from './lineage.ts';
import { isQueued, OpenCalls, type OpenCall } from './open-calls.ts';
import type { Queue } from './queue.ts';
import { restoreQueued, settleLeftovers } from './recovery.ts';
import { createCallResolver, type ResolvedCall } from './resolver.ts';
import { createRunning } from './running.ts';
import { ShellFolders } from './shell-folders.ts';
import type { Tripwires } from './tripwires.ts';
import type { UnconfirmedRuns } from './unconfirmed-runs.ts';
import { createWaiting } from './waiting.ts';
import { admitWatched } from './watched-calls.ts';

interface GateUses {
  clock: Clock;
  receipts: Receipts;
  ledger: Ledger;
  lineage: Lineage;
  hostOffers: HostOffers;
  unconfirmedRuns: UnconfirmedRuns;
  cards: Cards;
  halt: Halt;
  grants: Grants;
  queue: Queue;
  tripwires: Tripwires;
  devices: { canAnswer(): boolean };
  policy(): Policy;
  cardSeconds(): number;
  /** A function, because the features that it comes from are built after the gate. */
  extensions(): GateExtensions;
  requireRecovered(): void;
}

export type Gate = ReturnType<typeof createGate>;

const STOPPED: Denial = { code: 'restarted', reason: 'Countersign was stopped before this call ran.' };
const GRANT_REVOKED: Denial = { code: 'revoked', reason: 'The approval of this call was revoked.' };
const BADGE_REVOKED: Denial = { code: 'revoked', reason: "This agent's badge was revoked." };

export function createGate(uses: GateUses) {
  const { clock, receipts, lineage, unconfirmedRuns, halt, grants, queue, tripwires, policy, extensions } =
    uses;
  const shells = new ShellFolders();
  const calls = new OpenCalls(uses);
  const resolver = createCallResolver(policy, extensions, lineage);
  const decider = createDecider({ ...uses, resolver, shells, calls });
  const running = createRunning(clock, calls, unconfirmedRuns, queue, tripwires);
  const waiting = createWaiting({ ...uses, calls, decider, running });
  const followUp = createFollowUp(halt, calls, waiting, running, unconfirmedRuns, resolver, extensions);
  const parts = { ...uses, shells, calls, resolver, decider, waiting };

  /** Decides a call. Its receipt is committed before this returns. */
  function submit(badge: Badge, request: CallRequest): CallAnswer {
    let resolved: ResolvedCall | undefined;
    try {
      resolved = resolver.resolve(badge, request);
      const earlier = calls.receiptOf(badge.profile, request.call_id);
      if (earlier) return followUp.answerAgain(earlier, resolved.call);

      uses.hostOffers.note(resolved.call);
      const duplicate = calls.duplicateOf(resolved);
      const decided = decider.decideNew(resolved, duplicate);
      const receipt = commit(parts, decided, duplicate);

      admitConfined(decided, receipt, {
        calls,
        followUp,
        decider,
        receipts,
        confiner: extensions().confiner,
      });
      admitWatched(decided, receipt, extensions());

      // Only a call that still needs a card, a claim or the app to run it is open.
      const open = calls.get(receipt);
      if (open) waiting.announce(open);
      // This may halt everyone, which voids the call.
      tripwires.noteCall(receipt);
      return followUp.answerNow(open?.receipt ?? receipt, resolved.call.action);
    } catch (error) {
      if (error instanceof Refusal && error.code === 'conflict') throw error;
      return failClosed(badge, request, error, resolved);
    }
  }

  function failClosed(
    badge: Badge,
    request: CallRequest,
    error: unknown,
    resolved?: ResolvedCall,
  ): CallAnswer {
    const denial = failureToDecide(error);
    const { call_id } = request;
    const open = calls.get({ profile: badge.profile, call_id });
    try {
      const known = resolved ?? resolver.unreadable(badge, request, denial);
      if (open) calls.void(open, denial);
      else tripwires.noteCall(commit(parts, { ...known, verdict: denyOutright(known.call.tool, denial) }));
    } catch {
      console.error(`${denial.reason} Its receipt could not be stored either.`);
    }
    return { call_id, state: 'denied', verb: null, ...denial, runs_in: 'host', claim: false };
  }

  /** Voids each pending call for which there is a denial. */
  function voidPending(denialFor: (open: OpenCall) => Denial | false | undefined): void {
    for (const open of calls.pending()) {
      const denial = denialFor(open);
      if (denial) calls.void(open, denial);
    }
  }

  const queuedReceipts = (): Receipt[] => queue.receiptIds.flatMap((id) => receipts.get(id) ?? []);

  return {
    submit,
    ...followUp.routes,
    listTools: () => extensions().tools.list(),

    /** Call after the policy, or anything else that decisions rest on, has changed. */
    recheckOpenCalls: () => voidPending(decider.recheck),

    /** Call after a mandate has changed. A call that waits for its card is checked again when that is answered. */
    recheckNamedShips: () =>
      voidPending((open) => open.verdict.charges.namedBy !== undefined && decider.recheck(open)),

    /** Call on a halt, or on the pause of `role`. It ends grants, confined commands, and every pending call but a look that needed no card. */
    voidStopped(role: string | undefined): void {
      const stop = halt.denialFor(role);
      if (!stop) return;
      const isStopped = (acting: Pick<Receipt, 'role' | 'via'>): boolean =>
        role === undefined || acting.role === role || acting.via === role;
      extensions().confiner.end(isStopped, stop.reason);
      const isPlainLook = ({ verb, decision, approver }: Receipt): boolean =>
        verb === 'look' && decision === 'allowed' && !approver;
      voidPending(({ receipt }) => isStopped(receipt) && !isPlainLook(receipt) && stop);
      // Queued calls are not open when the halt comes from the command line, with no app running.
      for (const receipt of queuedReceipts().filter(isStopped)) calls.voidOnRecord(receipt, stop);
      grants.end(role ? `Role ${role} was paused.` : 'All agents were halted.', isStopped);
    },

    revokeGrant(id: string): void {
      voidPending(({ receipt }) => receipt.approver?.decided_by === id && GRANT_REVOKED);
      grants.end('Revoked.', (grant) => grant.id === id);
    },

    voidRevokedBadge(profile: string): void {
      extensions().confiner.end((actor) => actor.profile === profile, BADGE_REVOKED.reason);
      voidPending(({ call }) => call.profile === profile && BADGE_REVOKED);
      grants.end(`The badge of ${profile} was revoked.`, (grant) => grant.profile === profile);
    },

    /** Call before the first call is taken, with the time at which the app last started. */
    recover(lastStart: number): void {
      settleLeftovers(parts, lastStart);
      lineage.restore();
      grants.removeExpired();
    },

    /** Call once the queue is unlocked. */
    restoreQueue(): void {
      for (const receipt of queuedReceipts()) {
        const denial = restoreQueued(parts, receipt);
        if (denial) calls.voidOnRecord(receipt, denial);
      }
    },

    /** Denies what is still pending, queued calls aside, and waits for runs that are under way. */
    close(): Promise<void> {
      voidPending((open) => !isQueued(open) && STOPPED);
      calls.close();
      return running.finished();
    },
  };
}
