import type { Call } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';

/** A chat that is held to a job's mandate. */
interface Scope {
  profile: string;
  session: string;
  /** The job's key. */
  job: string;
}

const SCOPES_PER_PROFILE = 1000;

const keyOf = (profile: string, session: string): string => `${profile}/${session}`;

export class Scopes {
  readonly #stored: Collection<Scope>;
  #loaded?: Map<string, Scope>;

  constructor(store: Store) {
    this.#stored = store.collection('mandate-scopes');
  }

  get #all(): Map<string, Scope> {
    return (this.#loaded ??= new Map(this.#stored.entries()));
  }

  list(): Scope[] {
    return [...this.#all.values()];
  }

  get(profile: string, session: string): Scope | undefined {
    return this.#all.get(keyOf(profile, session));
  }

  covering({ profile, origin, sessionId, rootSessionId }: Call): Scope | undefined {
    if (this.#all.size === 0 || !sessionId || !rootSessionId) return undefined;
    const own = this.get(profile, rootSessionId) ?? this.get(profile, sessionId);
    if (own || origin !== 'subagent') return own;
    // A subagent may run as another profile than its parent.
    return this.list().find(({ session }) => session === rootSessionId);
  }

  set(scope: Scope): void {
    // Dropping an old one to make room would let an agent free a chat by scoping others.
    if (this.list().filter(({ profile }) => profile === scope.profile).length >= SCOPES_PER_PROFILE)
      throw new Refusal('overflow', 'Too many chats of this profile are scoped already.');
    this.#stored.set(keyOf(scope.profile, scope.session), scope);
    this.#all.set(keyOf(scope.profile, scope.session), scope);
  }

  delete({ profile, session }: Scope): void {
    this.#stored.delete(keyOf(profile, session));
    this.#all.delete(keyOf(profile, session));
  }

  forget({ key }: { key: string }): void {
    for (const scope of this.list()) if (scope.job === key) this.delete(scope);
  }
}
