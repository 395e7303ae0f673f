import type { ServiceEvent } from '../protocol/events.ts';

/** In characters of JSON, since one receipt can hold megabytes. */
const MOST_KEPT = 2 ** 21;

/** A follower that reads no more is dropped once this many bytes wait for it. */
export const LONGEST_BACKLOG = 16 * 2 ** 20;

/** `json` is a `NumberedEvent`. */
type Listener = (json: string, type: ServiceEvent['type']) => void;

/** Numbers and serialises events for clients, and keeps the latest for a client that was cut off. */
export class EventLog {
  readonly #listeners = new Set<Listener>();
  readonly #kept = new Map<number, Parameters<Listener>>();
  #keptSize = 0;
  #latest: number;

  /** Counting from the start time in microseconds makes a number from before a restart too old to resume from. */
  constructor(now: number) {
    this.#latest = now * 1000;
  }

  add(event: ServiceEvent): void {
    const seq = ++this.#latest;
    const json = JSON.stringify({ ...event, seq });
    this.#kept.set(seq, [json, event.type]);
    this.#keptSize += json.length;
    while (this.#keptSize > MOST_KEPT) this.#dropOldest();
    for (const listener of this.#listeners) {
      try {
        listener(json, event.type);
      } catch (error) {
        console.error(`A listener for "${event.type}" failed:`, error);
      }
    }
  }

  #dropOldest(): void {
    const oldest = this.#latest - this.#kept.size + 1;
    this.#keptSize -= this.#kept.get(oldest)?.[0].length ?? 0;
    this.#kept.delete(oldest);
  }

  /** A kept event may hold an input that the founder has since erased. */
  forget(): void {
    this.#kept.clear();
    this.#keptSize = 0;
  }

  /** Tells one client to read everything afresh. */
  missedEvent(): string {
    return JSON.stringify({ type: 'missed', seq: this.#latest });
  }

  /** First sends what came after the event numbered `after`, or `missed` if that is not all kept. Returns the function that unsubscribes. */
  subscribe(listener: Listener, after = this.#latest): () => void {
    if (after === this.#latest || this.#kept.has(after + 1)) {
      for (const [seq, event] of this.#kept) if (seq > after) listener(...event);
    } else {
      listener(this.missedEvent(), 'missed');
    }
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
