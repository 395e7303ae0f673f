import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { plural } from '../../../engine/text/visible.ts';
import type { Core } from '../core.ts';
import { replaceFile } from '../../system/files.ts';
import { raiseNotice } from '../notices.ts';
import { filesIn } from '../../system/paths.ts';

const NAME = 'queue-key';

function reportLostCalls(core: Core): void {
  const lost = core.queue.receiptIds.flatMap((id) => core.receipts.get(id) ?? []);
  if (lost.length === 0) return;
  raiseNotice(core, {
    title: 'Queued calls were lost with their key',
    lines: [
      `The keychain does not hold the queue's key any more, so ${plural(lost.length, 'queued call')} cannot be read, and will not run:`,
      ...lost.map(({ id, tool, profile, ts }) => `${tool}, from ${profile} at ${ts} (receipt ${id}).`),
    ],
    route: { screen: 'receipts' },
  });
}

/** The key is in the keychain or, where there is none, in a file of its own outside the database. */
async function queueKey(core: Core): Promise<string> {
  const { home, keychain, queue } = core;
  const file = join(dirname(filesIn(home).store), NAME);
  if (existsSync(file)) return readFileSync(file, 'utf8');
  const fresh = randomBytes(32).toString('hex');
  try {
    const stored = await keychain.get(NAME);
    if (stored) return stored;
    await keychain.set(NAME, fresh);
    reportLostCalls(core);
    return fresh;
  } catch (error) {
    // Calls are queued under a key that the keychain will not give now, and a new key would lose them.
    if (queue.receiptIds.length > 0) throw error;
    replaceFile(file, fresh);
    return fresh;
  }
}

/** Unlocks the queue once something needs it; until then the keychain is left alone. */
export async function openQueue(core: Core): Promise<void> {
  const { queue, policy, gate } = core;
  const isNeeded =
    queue.receiptIds.length > 0 || policy.current.roles.values().some((role) => role.unattended === 'queue');
  if (queue.isUnlocked || !isNeeded) return;
  const key = await queueKey(core);
  if (queue.isUnlocked) return;
  queue.unlock(Buffer.from(key, 'hex'));
  gate.restoreQueue();
}
