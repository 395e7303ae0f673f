import type { Call } from '../../../engine/call.ts';

const SESSIONS_REMEMBERED = 1000;

const keyOf = ({ profile, sessionId, job }: Call): string =>
  `${profile}\n${sessionId}\n${job?.id}\n${job?.run}`;

/** Where each session's shell may be, for hosts that do not say. */
export class ShellFolders {
  /** The first key is the session that moved longest ago. */
  readonly #bySession = new Map<string, string[]>();

  of(call: Call): string[] | undefined {
    return this.#bySession.get(keyOf(call));
  }

  /** Returns the function that moves the shell back, unless a later call has moved it on. */
  move(call: Call, folders: string[]): () => void {
    const key = keyOf(call);
    const before = this.#bySession.get(key);
    this.#set(key, call.sessionId ? folders : undefined);
    return () => {
      if (this.#bySession.get(key) === folders) this.#set(key, before);
    };
  }

  #set(key: string, folders: string[] | undefined): void {
    this.#bySession.delete(key);
    if (folders) this.#bySession.set(key, folders);
    const [oldest = ''] = this.#bySession.keys();
    if (this.#bySession.size > SESSIONS_REMEMBERED) this.#bySession.delete(oldest);
  }
}
