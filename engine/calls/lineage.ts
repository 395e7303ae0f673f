import type { Call, CallRequest, Job } from '../call.ts';

interface Session {
  parent?: string;
  job?: Job;
  workOrder?: string;
  unattended?: boolean;
}

const SESSIONS_PER_PROFILE = 5000;
const DEEPEST_DELEGATION = 32;

/** Which session started which. Without it a job could step out of its mandate by delegating. */
export class Lineage {
  readonly #byProfile = new Map<string, Map<string, Session>>();

  /** What is first said about a session stands. */
  note(profile: string, sessionId: string, facts: Session): Session {
    const sessions = this.#byProfile.get(profile) ?? new Map<string, Session>();
    this.#byProfile.set(profile, sessions);
    const session = sessions.get(sessionId) ?? {};
    session.parent ??= facts.parent;
    session.job ??= facts.job;
    session.workOrder ??= facts.workOrder;
    session.unattended ||= facts.unattended;
    // Set anew, so that the first key is the one longest unused.
    sessions.delete(sessionId);
    sessions.set(sessionId, session);
    if (sessions.size > SESSIONS_PER_PROFILE) sessions.delete(sessions.keys().next().value ?? '');
    return session;
  }

  /** A routed subagent runs as another profile than its parent. */
  #find(profile: string, sessionId: string): Session | undefined {
    const own = this.#byProfile.get(profile)?.get(sessionId);
    return (
      own ??
      this.#byProfile
        .values()
        .find((sessions) => sessions.has(sessionId))
        ?.get(sessionId)
    );
  }

  place(
    profile: string,
    request: CallRequest,
  ): Pick<Call, 'origin' | 'unattended' | 'job' | 'workOrder' | 'rootSessionId'> {
    const { origin = 'chat', session_id: sessionId } = request;
    const stated: Session = {
      parent: request.parent_session_id,
      job: request.job,
      workOrder: origin === 'kanban' ? request.work_order : undefined,
      unattended: origin === 'cron' || origin === 'kanban' || request.job !== undefined,
    };
    const own = sessionId ? this.note(profile, sessionId, stated) : stated;
    let { parent, unattended = false } = own;
    let job = request.job ?? own.job;
    let workOrder = request.work_order ?? own.workOrder;
    let rootSessionId = sessionId;
    for (let depth = 0; parent && depth < DEEPEST_DELEGATION; depth++) {
      const ancestor = this.#find(profile, parent);
      rootSessionId = parent;
      job = ancestor?.job ?? job;
      workOrder ??= ancestor?.workOrder;
      unattended ||= ancestor?.unattended ?? false;
      parent = ancestor?.parent;
    }
    return {
      origin: own.parent && origin === 'chat' ? 'subagent' : origin,
      unattended,
      job,
      workOrder: workOrder ?? job?.run,
      rootSessionId,
    };
  }
}
