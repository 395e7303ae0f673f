// Which of the outputs that a host has saved are a run's own. Those of other runs and chats may hold anything.
import type { Call } from '../../../engine/call.ts';
import type { OutputOwner } from '../../../engine/mandate/saved-output.ts';
import { ROOM_IN_A_RUN, type JobRun } from './runs.ts';

export class OwnOutputs {
  readonly #ownerOf: OutputOwner;
  /** Not stored, since an agent reads a saved output right after the call that made it. */
  readonly #callIds = new WeakMap<JobRun, Set<string>>();

  constructor(ownerOf: OutputOwner) {
    this.#ownerOf = ownerOf;
  }

  note({ hostCallId }: Call, run: JobRun): void {
    const ids = this.#callIds.get(run) ?? new Set();
    if (hostCallId && ids.size < ROOM_IN_A_RUN) this.#callIds.set(run, ids.add(hostCallId));
  }

  includes(path: string, { sessionId, rootSessionId }: Call, run: JobRun | undefined): boolean {
    const owner = this.#ownerOf(path);
    if (!owner) return false;
    return owner === sessionId || owner === rootSessionId || !!(run && this.#callIds.get(run)?.has(owner));
  }
}
