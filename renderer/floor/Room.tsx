import { useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Frame, WorkerFrame } from '../../floor/frame.ts';
import { paint, roleColours } from '../../floor/painter.ts';
import { describeTally, describeWorker } from '../../floor/words.ts';
import { visible } from '../../main/protocol/text.ts';
import { AgentText, indexAfterKey, navigate, useCapabilities, useCommand } from '../ui/index.ts';
import { Canvas } from './Canvas.tsx';

const SIDEWAYS = new Map([
  ['ArrowRight', 'ArrowDown'],
  ['ArrowLeft', 'ArrowUp'],
]);

const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;

function Legend({ frame }: { frame: Frame }): ReactNode {
  return (
    <ul className="floor-legend plain-list small" aria-label="Roles">
      {[...roleColours(frame)].map(([role = '', colour]) => (
        <li key={role}>
          <span className="floor-shirt" style={{ background: `#${colour.toString(16).padStart(6, '0')}` }} />
          <AgentText text={role} />
        </li>
      ))}
    </ul>
  );
}

/** The picture, with a real button laid over each worker. `children` go between it and its caption. */
export function Room(props: { frame: Frame; isReplay?: boolean; children?: ReactNode }): ReactNode {
  const { frame, isReplay, children } = props;
  const { workers, halted } = frame;
  const cards = useCommand('cards.list', {}).data;
  const isDemo = useCapabilities()?.demo !== undefined;
  const notice = [isDemo && 'DEMO DATA', isReplay && 'REPLAY'].filter(Boolean).join(', ') || undefined;
  const { pixels, bodies } = useMemo(() => paint(frame, { notice }), [frame, notice]);
  const [pointedAt, setPointedAt] = useState<string>();
  const [chosen, setChosen] = useState<string>();
  const group = useRef<HTMLDivElement>(null);

  const pointed = workers.find(({ profile }) => profile === pointedAt);
  const tabStop =
    workers.find(({ profile }) => profile === chosen) ?? workers.find(({ waiting }) => waiting) ?? workers[0];
  const hint =
    workers.length > 0
      ? 'Choose a worker to open its card or its latest receipt.'
      : 'Each profile that has a badge gets a desk here. Connect an agent in Setup.';
  const describe = (worker: WorkerFrame): string =>
    visible(`${worker.profile}, ${worker.role ?? 'no role'}: ${describeWorker(worker, halted)}`);

  function open({ waiting, stamp, lastCall }: WorkerFrame): void {
    const id = (waiting ?? stamp ?? lastCall)?.receipt;
    const card = cards?.find((each) => each.kind === 'call' && each.receiptId === id);
    if (card) navigate({ screen: 'cards', id: card.id });
    else if (id) navigate({ screen: 'receipts', id });
  }

  function move(event: KeyboardEvent, seat: number): void {
    const next = indexAfterKey(SIDEWAYS.get(event.key) ?? event.key, seat, workers.length);
    if (next === undefined) return;
    event.preventDefault();
    group.current?.querySelectorAll('button')[next]?.focus();
  }

  return (
    <div className="floor-stage stack gap-2">
      <div className="floor-room">
        <Canvas
          pixels={pixels}
          label={`The office${halted ? ', halted' : ''}: ${describeTally(frame.tally)}`}
        />
        <div ref={group} role="group" aria-label="Workers">
          {workers.map((worker, seat) => {
            const { x = 0, y = 0, width = 0, height = 0 } = bodies[seat] ?? {};
            return (
              <button
                key={worker.profile}
                type="button"
                className="floor-worker"
                style={{
                  left: percent(x, pixels.width),
                  top: percent(y, pixels.height),
                  width: percent(width, pixels.width),
                  height: percent(height, pixels.height),
                  zIndex: y,
                }}
                aria-label={describe(worker)}
                aria-disabled={!worker.lastCall}
                tabIndex={worker === tabStop ? 0 : -1}
                onClick={() => open(worker)}
                onKeyDown={(event) => move(event, seat)}
                onFocus={() => {
                  setChosen(worker.profile);
                  setPointedAt(worker.profile);
                }}
                onBlur={() => setPointedAt(undefined)}
                onPointerEnter={() => setPointedAt(worker.profile)}
                onPointerLeave={() => setPointedAt(undefined)}
              />
            );
          })}
        </div>
      </div>
      {children}
      <div className="floor-caption">
        <p className={pointed ? 'truncate' : 'truncate muted'}>{pointed ? describe(pointed) : hint}</p>
        <Legend frame={frame} />
      </div>
    </div>
  );
}
