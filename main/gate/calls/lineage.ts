import type { Call, CallRequest, Job } from '../../../engine/call.ts';
import { DAY } from '../../../engine/durations.ts';
import type { Clock } from '../../system/clock.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

interface Session {
  parent?: string;
  job?: Job;
  workOrder?: string;
  unattended?: boolean;
}

const SESSIONS_PER_PROFILE = 5000;
const DEEPEST_DELEGATION = 32;
/** No run lasts this long. */
const STORED_FOR = 7 * DAY;

const keyOf = (profile: string, sessionId: string): string => JSON.stringify([profile, sessionId]);

const statedIn = ({ origin, parent_session_id, job, work_order }: CallRequest): Session => ({
  parent: parent_session_id,
  job,
  workOrder: origin === 'kanban' ? work_order : undefined,
  unattended: origin === 'cron' || origin === 'kanban' || job !== undefined,
});

/** What is first said about a session stands. */
const merged = (known: Session, facts: Session): Session => ({
  parent: known.parent ?? facts.parent,
  job: known.job ?? facts.job,
  workOrder: known.workOrder ?? facts.workOrder,
  unattended: known.unattended || facts.unattended,
});

/** Which session started which. Without it a job could step out of its mandate by delegating. */
export class Lineage {
  readonly #byProfile = new Map<string, Map<string, Session>>();
  /** The sessions that a restart must not forget: those of unattended runs, and of subagents. */
  readonly #stored: Collection<Session & { at: number }>;
  readonly #clock: Clock;

  constructor(store: Store, clock: Clock) {
    this.#stored = store.collection('sessions');
    this.#clock = clock;
  }

  restore(): void {
    for (const [key, { at, ...session }] of this.#stored.entries()) {
      const [profile, sessionId] = JSON.parse(key) as [string, string];
      if (this.#clock.now() - at > STORED_FOR) this.#stored.delete(key);
      else this.#sessionsOf(profile).set(sessionId, session);
    }
  }

  #sessionsOf(profile: string): Map<string, Session> {
    const sessions = this.#byProfile.get(profile) ?? new Map<string, Session>();
    this.#byProfile.set(profile, sessions);
    return sessions;
  }

  noteRequest(profile: string, request: CallRequest): void {
    if (request.session_id) this.note(profile, request.session_id, statedIn(request));
  }

  note(profile: string, sessionId: string, facts: Session): void {
    const sessions = this.#sessionsOf(profile);
    const known = sessions.get(sessionId) ?? {};
    const session = merged(known, facts);
    const isNews =
      session.parent !== known.parent ||
      session.job !== known.job ||
      (session.unattended && !known.unattended);
    // Set anew, so that the first key is the one longest unused.
    sessions.delete(sessionId);
    sessions.set(sessionId, session);
    if (isNews) this.#stored.set(keyOf(profile, sessionId), { ...session, at: this.#clock.now() });
    if (sessions.size > SESSIONS_PER_PROFILE) {
      const [oldest = ''] = sessions.keys();
      sessions.delete(oldest);
      this.#stored.delete(keyOf(profile, oldest));
    }
  }

  /** A routed subagent runs as another profile than its parent. */
  #find(profile: string, sessionId: string): Session | undefined {
    const holders = [this.#byProfile.get(profile), ...this.#byProfile.values()];
    return holders.find((sessions) => sessions?.has(sessionId))?.get(sessionId);
  }

  /** The job and the first session that a request descends from. It stores nothing. */
  place(
    profile: string,
    request: CallRequest,
  ): Pick<Call, 'origin' | 'unattended' | 'job' | 'workOrder' | 'rootSessionId'> {
    const { origin = 'chat', session_id: sessionId } = request;
    const known = sessionId ? this.#byProfile.get(profile)?.get(sessionId) : undefined;
    const own = merged(known ?? {}, statedIn(request));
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
