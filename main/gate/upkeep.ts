import { watch } from 'node:fs';
import { formatProblem } from '../../engine/document.ts';
import { messageOf } from '../../engine/errors.ts';
import type { Core } from './core.ts';
import { openQueue } from './secrets/queue-key.ts';
import { startStopping } from './halt/stopping.ts';

// Editors save in several steps.
const SAVE_PAUSE = 150;

/** What must be true before the first call is taken. */
export async function recover(core: Core): Promise<void> {
  const starts = core.store.collection<number>('starts');
  startStopping(core);
  core.gate.recover(starts.get('last') ?? 0);
  starts.set('last', core.clock.now());
  await openQueue(core).catch((error: unknown) =>
    console.error(`Queued calls stay locked. ${messageOf(error)}`),
  );
}

/** Follows the data folder's files and the service's own events. Returns the function that stops. */
export function keepUp(core: Core): () => void {
  const { home, events, policy, requests } = core;
  // Stored, so that an edit whose card the founder denied is not asked about again after a restart.
  const askedEdits = core.store.collection<string>('policy-edit');
  let seenEdit = askedEdits.get('asked');
  let timer: NodeJS.Timeout | undefined;

  async function noticeEdit(): Promise<void> {
    const { edit } = policy;
    requests.dropStale('policy.acceptEdit');
    if (edit?.hash === seenEdit) return;
    seenEdit = edit?.hash;
    events.changed('policy', 'status');
    askedEdits.delete('asked');
    const [problem] = edit?.problems ?? [];
    if (problem) {
      const body = `${formatProblem('policy.yaml', problem)} The accepted policy stays in force.`;
      events.emit({
        type: 'notice',
        title: 'The edited policy has a mistake',
        body,
        route: { screen: 'policy' },
      });
    } else if (edit) {
      await requests.ask('policy.acceptEdit', { hash: edit.hash }, { kind: 'file' });
      askedEdits.set('asked', edit.hash);
    }
  }

  const report = (error: unknown): void => console.error(messageOf(error));
  const watcher = watch(home, { persistent: false }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => noticeEdit().catch(report), SAVE_PAUSE);
    try {
      core.stops.catchUp();
    } catch (error) {
      report(error);
    }
  }).on('error', report);
  const unsubscribe = events.subscribe((event) => {
    if (event.type === 'changed' && event.topic === 'policy') openQueue(core).catch(report);
    if (event.type === 'changed' && event.topic === 'tools') core.gate.recheckOpenCalls();
  });
  core.stops.catchUp();
  requests.restore();
  noticeEdit().catch(report);
  return () => {
    clearTimeout(timer);
    watcher.close();
    unsubscribe();
  };
}
