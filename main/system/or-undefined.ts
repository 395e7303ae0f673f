/** Gives undefined in place of any error. Use it only where a failure is expected and harmless. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
