export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Resolves when the process is asked to end, in place of ending it. */
export function untilInterrupted(): Promise<unknown> {
  return new Promise((resolve) => STOP_SIGNALS.forEach((signal) => process.on(signal, resolve)));
}
