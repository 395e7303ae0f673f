import type { Clock } from '../../engine/ports.ts';

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, action) {
    const timer = setTimeout(action, Math.max(0, milliseconds)).unref();
    return () => clearTimeout(timer);
  },
};
