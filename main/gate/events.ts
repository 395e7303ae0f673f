import type { ServiceEvent } from '../protocol/events.ts';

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

  changed(...topics: string[]): void {
    for (const topic of topics) this.emit({ type: 'changed', topic });
  }
}
