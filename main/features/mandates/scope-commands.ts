// Holding a chat to a job's mandate.
import { Refusal } from '../../../engine/errors.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { CommandHelpers } from './command-helpers.ts';
import { titleOf } from './jobs.ts';
import type { JobRecords } from './records.ts';

function sessionOf(given: string | undefined, caller: Caller): string {
  const session = given ?? (caller.kind === 'badge' ? caller.sessionId : undefined);
  if (session) return session;
  throw new Refusal(
    'usage',
    'This needs a chat. Type /mandate in one that has begun, or name it with --session.',
  );
}

export function scopeCommands({ jobs, scopes, runs }: JobRecords, helpers: CommandHelpers) {
  const { finder, views, announceAndShow } = helpers;

  function planScope(input: { job: string; session?: string }, caller: Caller) {
    const session = sessionOf(input.session, caller);
    const job = finder.watched(input.job, caller);
    finder.requireLocal(job.profile);
    if (job.approvals.length === 0)
      throw new Refusal('no_mandate', `${titleOf(job)} has no approved mandate to hold this chat to.`);
    return { job, session, earlierJob: scopes.get(job.profile, session)?.job };
  }

  function requireScope(given: string | undefined, caller: Caller) {
    const [session, seen] = [sessionOf(given, caller), finder.seenBy(caller)];
    for (const scope of scopes.list()) {
      const job = scope.session === session && seen.find(({ key }) => key === scope.job);
      if (job) return { job, scope };
    }
    throw new Refusal('not_found', 'This chat is not held to a mandate.');
  }

  return {
    'mandate.scope': {
      describe(input, caller) {
        const { job, session, earlierJob = job.key } = planScope(input, caller);
        if (earlierJob === job.key) return undefined;
        const earlier = titleOf(requireScope(session, caller).job);
        const lines = [`It is held to ${earlier} now.`, `Session ${session}`];
        return { title: `Hold a chat of ${job.profile} to ${titleOf(job)} instead`, lines };
      },
      run(input, caller) {
        const { job, session, earlierJob } = planScope(input, caller);
        if (earlierJob === job.key) return views.summaryOf(job);
        jobs.recordChange('scope', job, `The chat ${session} is held to the mandate of ${job.name}.`);
        scopes.set({ profile: job.profile, session, job: job.key });
        runs.dropChat(job, session);
        return announceAndShow(job);
      },
    },
    'mandate.unscope': {
      describe({ session }, caller) {
        const { job, scope } = requireScope(session, caller);
        const lines = [`Session ${scope.session}`];
        return { title: `Free a chat of ${job.profile} from ${titleOf(job)}`, lines };
      },
      run({ session }, caller) {
        const { job, scope } = requireScope(session, caller);
        jobs.recordChange('unscope', job, `The chat ${scope.session} is no longer held to ${job.name}.`);
        scopes.delete(scope);
        return announceAndShow(job);
      },
    },
  } satisfies Handlers;
}
