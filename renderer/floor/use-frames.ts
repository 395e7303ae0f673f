import { useEffect, useEffectEvent } from 'react';
import type { Frame } from '../../floor/frame.ts';
import { BEAT_MS } from '../../floor/simulation.ts';
import { useVisible } from './use-page-state.ts';

const SHORTEST_FRAME_MS = BEAT_MS / 2;
// A crowded room is drawn less often, to leave the processor to the agents in it.
const CROWD = 24;

/** Calls `step` with the milliseconds since its last call, while `running` and while the window can be seen. */
export function useFrames(running: boolean, frame: Frame | undefined, step: (elapsed: number) => void): void {
  const visible = useVisible();
  const onStep = useEffectEvent(step);
  const interval = frame && frame.workers.length > CROWD ? BEAT_MS : SHORTEST_FRAME_MS;
  useEffect(() => {
    if (!running || !visible) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      onStep(now - last);
      last = now;
    }, interval);
    return () => clearInterval(timer);
  }, [running, visible, interval]);
}
