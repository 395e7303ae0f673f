import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../engine/durations.ts';

/** Resolves early if `stop` is aborted, and keeps no process running. */
export const pause = (milliseconds: number, stop?: AbortSignal): Promise<void> =>
  sleep(milliseconds, undefined, { signal: stop, ref: false }).catch(() => undefined);

/** How long to wait after this many failures in a row: a second, and then twice as long each time. */
export const backoff = (failures: number, longest: number): number =>
  Math.min(longest, SECOND * 2 ** (failures - 1));
