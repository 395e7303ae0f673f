import { useState, type ReactNode } from 'react';
import type { Frame } from '../../floor/frame.ts';
import { LiveFeed, POLL_MS } from '../../floor/live.ts';
import { invoke, Loaded, useGateQuery } from '../ui/index.ts';
import { Room } from './Room.tsx';
import { useFrames } from './use-frames.ts';
import { useReducedMotion } from './use-page-state.ts';

export function LiveRoom(): ReactNode {
  const [live] = useState(() => new LiveFeed());
  const [frame, setFrame] = useState<Frame>();
  const still = useReducedMotion();
  const poll = async (): Promise<void> =>
    live.accept(await invoke('floor.feed', { after: live.cursor }), performance.now());
  const { error } = useGateQuery(['floor.feed'], poll, { refetchInterval: POLL_MS });

  useFrames(true, frame, () => {
    if (live.cursor === undefined) return;
    const next = live.frame(performance.now(), still);
    // A halted or motionless room is not painted again.
    setFrame((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
  });

  return <Loaded query={{ data: frame, error }}>{(shown) => <Room frame={shown} />}</Loaded>;
}
