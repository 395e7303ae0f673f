/** Each may be 8 MiB, so together they bound the memory that unfinished requests hold. */
const MOST_AT_ONCE = 6;
/** So that one agent's stalled uploads cannot keep another's waiting. */
const MOST_PER_SENDER = 2;

interface Turn {
  sender: string;
  start(): void;
}

/** Lets only a few large request bodies be read at a time. The others wait, unread, in the order they came. */
export class LargeBodies {
  readonly #waiting = new Set<Turn>();
  readonly #reading = new Set<Turn>();

  /** Calls `start` when it is this body's turn. Returns the function that ends the turn, or the wait for it. */
  takeTurn(sender: string, start: () => void): () => void {
    const turn = { sender, start };
    this.#waiting.add(turn);
    this.#startNext();
    return () => {
      this.#waiting.delete(turn);
      if (this.#reading.delete(turn)) this.#startNext();
    };
  }

  #startNext(): void {
    for (const turn of this.#waiting) {
      if (this.#reading.size >= MOST_AT_ONCE) return;
      if ([...this.#reading].filter(({ sender }) => sender === turn.sender).length >= MOST_PER_SENDER)
        continue;
      this.#waiting.delete(turn);
      this.#reading.add(turn);
      turn.start();
    }
  }
}
