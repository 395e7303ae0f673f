import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Core } from './core.ts';
import { replaceFile } from './files.ts';
import { filesIn } from './places.ts';

const NAME = 'queue-key';

/** The key is in the keychain or, where there is none, in a file of its own outside the database. */
async function queueKey({ home, keychain, queue }: Core): Promise<string> {
  const file = join(dirname(filesIn(home).store), NAME);
  if (existsSync(file)) return readFileSync(file, 'utf8');
  const fresh = randomBytes(32).toString('hex');
  try {
    const stored = await keychain.get(NAME);
    if (!stored) await keychain.set(NAME, fresh);
    return stored ?? fresh;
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
