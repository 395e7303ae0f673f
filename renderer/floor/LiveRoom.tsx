import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../main/protocol/errors.ts';
import type { Frame } from '../../floor/frame.ts';
import { Live, POLL_MS } from '../../floor/live.ts';
import { invoke, Loaded } from '../ui/index.ts';
import { Room } from './Room.tsx';
import { useFrames } from './use-frames.ts';
import { useReducedMotion, useVisible } from './use-viewing.ts';

export function LiveRoom(): ReactNode {
  const [live] = useState(() => new Live());
  const [frame, setFrame] = useState<Frame>();
  const [error, setError] = useState<string>();
  const visible = useVisible();
  const still = useReducedMotion();

  useEffect(() => {
    if (!visible) return;
    let watching = true;
    void (async () => {
      while (watching) {
        try {
          const update = await invoke('floor.feed', { after: live.cursor });
          if (watching) live.accept(update, performance.now());
          setError(undefined);
        } catch (failure) {
          setError(messageOf(failure));
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    })();
    return () => {
      watching = false;
    };
  }, [live, visible]);

  useFrames(true, frame, () => {
    if (live.cursor === undefined) return;
    const next = live.frame(performance.now(), still);
    // A halted or motionless room is not painted again.
    setFrame((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
  });

  return <Loaded query={{ data: frame, error }}>{(shown) => <Room frame={shown} />}</Loaded>;
}
