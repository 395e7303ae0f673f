import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { StopTarget } from '../../protocol/halt.ts';
import { visibleLines } from '../../protocol/text.ts';
import { dataFolder } from '../../system/paths.ts';
import type { Shell } from './shell.ts';

const PATIENCE = 5000;
/** The gate has read the request, and found a mistake in it. */
const MISTAKES = ['not_found', 'invalid_input'];

/**
 * Waits for `request`, which stops `target`. If neither the app nor its store answers, leaves a file that the gate
 * reads before it answers any agent, and returns false: nothing has then checked that the target exists.
 */
export async function stopForCertain(
  shell: Shell,
  request: Promise<unknown>,
  target: StopTarget,
  reason = '',
): Promise<boolean> {
  if (!shell.local) return request.then(() => true);
  const tooSlow = sleep(PATIENCE, undefined, { ref: false }).then(() => {
    throw new Error('The app is slow to answer.');
  });
  try {
    await Promise.race([request, tooSlow]);
    return true;
  } catch (error) {
    if (target.kind !== 'halt' && error instanceof Refusal && MISTAKES.includes(error.code)) throw error;
    try {
      await shell.launcher.leaveStop(shell.env, target, reason);
    } catch (fileError) {
      throw new Refusal(
        'not_saved',
        `${messageOf(error)}\nIt could not be left in ${dataFolder(shell.env)} either (${messageOf(fileError)}). ` +
          'To be sure that agents stop, quit Countersign: they are blocked without it.',
      );
    }
    console.error(
      `${visibleLines(messageOf(error))}\nIt is on disk, and the gate reads it before it answers any agent.`,
    );
    return false;
  }
}
