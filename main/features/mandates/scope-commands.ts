// Holding a chat to a job's mandate.
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { command } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import { oneJob } from './job-commands.ts';
import type { WatchedJob } from './jobs.ts';
import { announceChange, isRemote, recordAction, titleOf, type Parts } from './parts.ts';
import type { Scope } from './scopes.ts';
import { summaryOf } from './views.ts';
import { findJob, jobsSeenBy, ownProfile } from './watching.ts';

const inSession = { session: z.string().min(1).max(256).optional() };

function sessionOf(given: string | undefined, caller: Caller): string {
  const session = given ?? (caller.kind === 'badge' ? caller.sessionId : undefined);
  if (session) return session;
  throw new Refusal(
    'usage',
    'This needs a chat. Type /mandate in one that has begun, or name it with --session.',
  );
}

export function scopeCommands(parts: Parts) {
  const { scopes, runs } = parts;

  function planScope(
    input: { job: string; session?: string },
    caller: Caller,
  ): { job: WatchedJob; scope: Scope; earlier?: Scope } {
    const session = sessionOf(input.session, caller);
    const job = findJob(parts, input.job, caller);
    if (isRemote(parts, job.profile))
      throw new Refusal('remote', `${job.profile} runs on another machine, so no mandate can apply to it.`);
    if (job.approvals.length === 0)
      throw new Refusal('no_mandate', `${titleOf(job)} has no approved mandate to hold this chat to.`);
    return {
      job,
      scope: { profile: job.profile, session, job: job.key },
      earlier: scopes.get(job.profile, session),
    };
  }

  function requireScope(given: string | undefined, caller: Caller): { job: WatchedJob; scope: Scope } {
    const [wanted, own] = [sessionOf(given, caller), ownProfile(caller)];
    const scope = scopes
      .list()
      .find(({ profile, session }) => session === wanted && (own ?? profile) === profile);
    const job = jobsSeenBy(parts, caller).find(({ key }) => key === scope?.job);
    if (!scope || !job) throw new Refusal('not_found', 'This chat is not held to a mandate.');
    return { job, scope };
  }

  return {
    'mandate.scope': command({
      access: 'loosen',
      input: oneJob.extend(inSession),
      describe(input, caller) {
        const { job, scope, earlier } = planScope(input, caller);
        if (!earlier || earlier.job === job.key) return undefined;
        const lines = [
          `It is held to ${titleOf(requireScope(scope.session, caller).job)} now.`,
          `Session ${scope.session}`,
        ];
        return { title: `Hold a chat of ${job.profile} to ${titleOf(job)} instead`, lines };
      },
      run(input, caller) {
        const { job, scope, earlier } = planScope(input, caller);
        if (earlier?.job !== job.key) {
          recordAction(
            parts,
            'scope',
            job,
            `The chat ${scope.session} is held to the mandate of ${job.name}.`,
          );
          scopes.set(scope);
          runs.dropChat(job, scope.session);
          announceChange(parts);
        }
        return summaryOf(parts, job);
      },
    }),
    'mandate.unscope': command({
      access: 'loosen',
      input: z.strictObject(inSession),
      describe({ session }, caller) {
        const { job, scope } = requireScope(session, caller);
        return {
          title: `Free a chat of ${job.profile} from ${titleOf(job)}`,
          lines: [`Session ${scope.session}`],
        };
      },
      run({ session }, caller) {
        const { job, scope } = requireScope(session, caller);
        recordAction(parts, 'unscope', job, `The chat ${scope.session} is no longer held to ${job.name}.`);
        scopes.delete(scope);
        announceChange(parts);
        return summaryOf(parts, job);
      },
    }),
  };
}
