import { useEffect, useState, type ReactNode } from 'react';
import { CLOCK_STEP, fullTime, relativeTime } from './time-text.ts';

/** The present, refreshed every `interval` milliseconds. */
export function useNow(interval = CLOCK_STEP): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return now;
}

/** `at` is milliseconds since the epoch, or ISO text. */
export function RelativeTime({ at }: { at: number | string }): ReactNode {
  const now = useNow();
  return <time title={fullTime(at)}>{relativeTime(new Date(at).getTime(), now)}</time>;
}
