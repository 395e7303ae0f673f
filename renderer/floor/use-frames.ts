import { useEffect, useEffectEvent } from 'react';
import { BEAT_MS } from '../../engine/floor/simulation.ts';
import { useVisible } from './use-viewing.ts';

const FRAME_MS = BEAT_MS / 2;

/** Calls `step` with the milliseconds since its last call, while `running` and while the window can be seen. */
export function useFrames(running: boolean, step: (elapsed: number) => void): void {
  const visible = useVisible();
  const onStep = useEffectEvent(step);
  useEffect(() => {
    if (!running || !visible) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      onStep(now - last);
      last = now;
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [running, visible]);
}
