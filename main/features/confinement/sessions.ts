// Which session a confined command belongs to, and how long each lasts.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ConfinedCall } from '../../../engine/confinement/confinement.ts';
import { HOUR } from '../../../engine/durations.ts';
import type { Clock } from '../../system/clock.ts';
import { logError } from '../../system/log.ts';
import type { Platform } from './platform.ts';
import { removeTree } from './remove-tree.ts';
import type { Session } from './session.ts';

/** No host says when a run is over. A session's temporary files last for this long after its last command. */
const IDLE_SPAN = HOUR;
/** Past this many, the idle session that was used longest ago is ended. */
const MOST_IDLE = 32;
const UNUSED = 'Its session was no longer in use.';

export type Actor = { profile: string; role?: string };

interface Entry extends Actor {
  starting: Promise<Session>;
  session?: Session;
  cancelIdle?: () => void;
}

const keyOf = ({ call, role, by }: ConfinedCall): string =>
  JSON.stringify([call.profile, role?.name, by, call.job?.id, call.job?.run ?? call.rootSessionId]);

export class Sessions {
  readonly #folder: string;
  readonly #clock: Clock;
  readonly #platform: Platform;
  /** The one that was used longest ago comes first. */
  readonly #entries = new Map<string, Entry>();

  constructor(folder: string, clock: Clock, platform: Platform) {
    this.#platform = platform;
    this.#folder = folder;
    this.#clock = clock;
  }

  existing(confined: ConfinedCall): Session | undefined {
    const session = this.#entries.get(keyOf(confined))?.session;
    return session?.isOver ? undefined : session;
  }

  of(confined: ConfinedCall): Promise<Session> {
    const key = keyOf(confined);
    const known = this.#entries.get(key);
    const entry = known && !known.session?.isOver ? known : this.#start(key, confined);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    this.#endWhenIdle(entry);
    return entry.starting;
  }

  #start(key: string, confined: ConfinedCall): Entry {
    const idle = [...this.#entries.values()].filter(({ session }) => session?.running === 0);
    for (const { session } of idle.slice(0, -MOST_IDLE)) session?.end(UNUSED);
    const folder = join(this.#folder, randomUUID());
    const entry: Entry = {
      profile: confined.call.profile,
      role: confined.role?.name,
      starting: this.#platform.startSession(folder, confined),
    };
    const forget = async (): Promise<void> => {
      entry.cancelIdle?.();
      if (this.#entries.get(key) === entry) this.#entries.delete(key);
      await removeTree(folder);
    };
    entry.starting
      .then((session) => (entry.session = session).ended)
      .then(forget, forget)
      .catch(logError);
    return entry;
  }

  #endWhenIdle(entry: Entry): void {
    entry.cancelIdle?.();
    entry.cancelIdle = this.#clock.after(IDLE_SPAN, () =>
      entry.session?.running ? this.#endWhenIdle(entry) : entry.session?.end(UNUSED),
    );
  }

  /** A session that is still starting runs nothing yet, and its commands are checked again before they start. */
  end(isEnded: (actor: Actor) => boolean, because: string): void {
    for (const entry of this.#entries.values()) if (isEnded(entry)) entry.session?.end(because);
  }
}
