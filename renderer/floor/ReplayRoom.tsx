import { useMemo, useState, type ReactNode } from 'react';
import { Playback } from '../../floor/playback.ts';
import type { FloorEvent } from '../../main/protocol/floor.ts';
import { Button, countdown, fullTime, Loaded, useCommand } from '../ui/index.ts';
import { Room } from './Room.tsx';
import { useFrames } from './use-frames.ts';
import { useReducedMotion } from './use-page-state.ts';

const STEP_MS = 250;

function Player({ events }: { events: FloorEvent[] }): ReactNode {
  const still = useReducedMotion();
  const replay = useMemo(() => new Playback(events), [events]);
  const [time, setTime] = useState(0);
  const [wantsToPlay, setWantsToPlay] = useState(!still);
  const end = Math.ceil(replay.duration / STEP_MS) * STEP_MS;
  const playing = wantsToPlay && time < end;
  const frame = useMemo(() => replay.frame(time, still), [replay, time, still]);
  useFrames(playing, frame, (elapsed) => setTime((last) => Math.min(end, last + elapsed)));
  const position = `${countdown(time)} of ${countdown(end)}`;

  function toggle(): void {
    if (time >= end) setTime(0);
    setWantsToPlay(!playing);
  }

  return (
    <Room frame={frame} isReplay>
      <div className="floor-scrubber line gap-3">
        <Button icon={playing ? 'pause' : 'play'} onClick={toggle}>
          {playing ? 'Pause' : 'Play'}
        </Button>
        <input
          type="range"
          aria-label="Position in the replay"
          aria-valuetext={position}
          max={end}
          step={STEP_MS}
          value={time}
          onChange={(event) => {
            setWantsToPlay(false);
            setTime(event.target.valueAsNumber);
          }}
        />
        <span>{position}</span>
        <span className="muted">{fullTime(replay.trueTime(time) ?? 0)}</span>
      </div>
    </Room>
  );
}

export function ReplayRoom({ workOrder }: { workOrder: string }): ReactNode {
  const query = useCommand('floor.replay', { work_order: workOrder });
  return (
    <Loaded query={query}>
      {({ events, truncated }) => (
        <>
          <Player events={events} />
          {truncated && (
            <p className="muted">This work order is long, so only its latest calls are replayed.</p>
          )}
        </>
      )}
    </Loaded>
  );
}
