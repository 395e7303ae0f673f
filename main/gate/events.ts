import type { ServiceEvent, Topic } from '../protocol/events.ts';

/** Tells clients what has happened. A listener's failure is only logged, so no safety step may be a listener. */
export class Events {
  readonly #listeners = new Set<(event: ServiceEvent) => void>();

  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: ServiceEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(event: ServiceEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        // A broken listener must not undo a decision that is already on record.
        console.error(`A listener for "${event.type}" failed:`, error);
      }
    }
  }

  changed(...topics: Topic[]): void {
    for (const topic of topics) this.emit({ type: 'changed', topic });
  }
}
