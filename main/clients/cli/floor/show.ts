// `countersign floor`.
import type { Frame } from '../../../../floor/frame.ts';
import { LiveFeed, POLL_MS } from '../../../../floor/live.ts';
import { Playback } from '../../../../floor/playback.ts';
import { BEAT_MS } from '../../../../floor/simulation.ts';
import { plainLines } from '../../../../floor/terminal.ts';
import { describeCall, describeTally } from '../../../../floor/words.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { FloorEvent } from '../../../protocol/floor.ts';
import { visible } from '../../../protocol/text.ts';
import type { LocalShell } from '../shell.ts';
import { play } from './view.ts';

const BEATS_A_POLL = Math.ceil(POLL_MS / BEAT_MS);

const canDraw = ({ env }: LocalShell): boolean => Boolean(process.stdout.isTTY) && env.TERM !== 'dumb';

export async function showLive(shell: LocalShell): Promise<void> {
  const live = new LiveFeed();
  if (!canDraw(shell)) {
    live.accept(await shell.invoke('floor.feed', {}), 0);
    return shell.print(plainLines(live.frame(0, true)).join('\n'));
  }
  await play(async (beat) => {
    if (beat % BEATS_A_POLL === 0) {
      const update = await shell.invoke('floor.feed', { after: live.cursor });
      if (!update.running)
        throw new Refusal('not_running', 'Countersign is not running, so there is nothing live to watch.');
      live.accept(update, performance.now());
    }
    return live.frame(performance.now());
  }, shell.env);
}

function lineFor(event: FloorEvent): string[] {
  const line = (words: string): string[] => [visible(`${new Date(event.at).toISOString()}  ${words}`)];
  if (event.kind === 'halt' || event.kind === 'resume')
    return line(event.kind === 'halt' ? 'HALTED' : 'resumed');
  if (event.kind === 'say') return line(`${event.profile}: says "${event.text}"`);
  return event.kind === 'call' ? line(`${event.profile}: ${describeCall(event.call)}`) : [];
}

export async function showReplay(shell: LocalShell, work_order: string): Promise<void> {
  const { events, truncated } = await shell.invoke('floor.replay', { work_order });
  await shell.close();
  const replay = new Playback(events);
  if (canDraw(shell)) {
    // By beats and not by the clock, so that a slow terminal skips nothing.
    const frameAt = (beat: number): Frame | undefined =>
      beat * BEAT_MS <= replay.duration ? replay.frame(beat * BEAT_MS) : undefined;
    await play(frameAt, shell.env, 'REPLAY');
  } else {
    shell.print(events.flatMap(lineFor).join('\n'));
  }
  shell.print(
    `${describeTally(replay.frame(replay.duration).tally)}${truncated ? ' among its latest calls' : ''}`,
  );
}
