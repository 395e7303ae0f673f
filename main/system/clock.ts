export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Returns the function that cancels it. */
  after(milliseconds: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, action) {
    const timer = setTimeout(action, Math.max(0, milliseconds)).unref();
    return () => clearTimeout(timer);
  },
};
