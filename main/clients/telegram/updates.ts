// Long-polls the Bot API, so that no port is opened. grammY's own loop is not used, since a 409 ends it for good.
import type { Update } from 'grammy/types';
import type { Api } from 'grammy/web';
import type { PhoneLink } from '../../protocol/phone-link.ts';
import { DAY, SECOND } from '../../protocol/text.ts';
import { backoff, pause } from '../../system/backoff.ts';
import { logError } from '../../system/log.ts';
import { codeOf, describeFailure, retryAfter, within } from './bot-api.ts';

const POLL_SECONDS = 25;
const LONGEST_PAUSE = 20 * SECOND;
/** A server that answers an empty poll at once must not be asked in a tight loop. */
const SHORTEST_EMPTY_POLL = 250;

interface Position {
  next: number;
  at: number;
}

interface Polling {
  api: Api;
  link: Pick<PhoneLink, 'recall' | 'remember'>;
  stop: AbortSignal;
  report(problem: string | undefined): void;
}

export async function pollUpdates(
  { api, link, stop, report }: Polling,
  onUpdate: (update: Update) => Promise<void>,
) {
  // It is stored, because Telegram sends again what was handled just before a restart.
  let position = link.recall<Position>('updates');
  // Telegram keeps an update for a day. After a quiet week it numbers them afresh, perhaps below the old offset.
  const offset = (): number | undefined =>
    position && Date.now() - position.at < DAY ? position.next : undefined;
  let failures = 0;
  let isContested = false;

  while (!stop.aborted) {
    // After a failure it does not wait, so that the problem is seen to be over. Only a whole poll shows that of a rival.
    const timeout = failures > 0 && !isContested ? 0 : POLL_SECONDS;
    const request = { offset: offset(), timeout, allowed_updates: ['message', 'callback_query'] as const };
    let updates: Update[];
    try {
      updates = await api.getUpdates(request, within((timeout + 15) * SECOND, stop));
    } catch (error) {
      isContested = codeOf(error) === 409;
      // One broken connection is ordinary, as after sleep.
      if (++failures > 1 || codeOf(error)) report(describeFailure(error));
      await pause(retryAfter(error) ?? backoff(failures, LONGEST_PAUSE), stop);
      continue;
    }
    failures = 0;
    report(undefined);
    const fresh = updates.filter(({ update_id: id }) => id >= (offset() ?? 0));
    for (const update of fresh) {
      if (stop.aborted) return;
      await onUpdate(update).catch(logError);
      link.remember('updates', (position = { next: update.update_id + 1, at: Date.now() }));
    }
    if (fresh.length === 0) await pause(SHORTEST_EMPTY_POLL, stop);
  }
}
