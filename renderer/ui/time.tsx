import { useEffect, useState, type ReactNode } from 'react';
import { fullTime, relativeTime } from './time-text.ts';

/** The present, refreshed every `interval` milliseconds. */
export function useNow(interval: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return now;
}

/** `at` is milliseconds since the epoch, or ISO text. */
export function RelativeTime({ at }: { at: number | string }): ReactNode {
  const now = useNow(5000);
  return <time title={fullTime(at)}>{relativeTime(new Date(at).getTime(), now)}</time>;
}
