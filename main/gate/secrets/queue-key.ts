import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import { replaceFile } from '../../system/files.ts';
import { filesIn } from '../../system/paths.ts';
import type { Queue } from '../calls/queue.ts';
import { raiseNotice, type NoticeBoard } from '../notices.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Keychain } from './keychain.ts';

interface QueueKeyParts extends NoticeBoard {
  home: string;
  keychain: Keychain;
  queue: Queue;
  receipts: Receipts;
  policy: { current: Policy };
  gate: { restoreQueue(): void };
}

const NAME = 'queue-key';

function reportLostCalls(parts: QueueKeyParts): void {
  const lost = parts.queue.receiptIds.flatMap((id) => parts.receipts.get(id) ?? []);
  if (lost.length === 0) return;
  raiseNotice(parts, {
    title: 'Queued calls were lost with their key',
    lines: [
      `The keychain does not hold the queue's key any more, so ${plural(lost.length, 'queued call')} cannot be read, and will not run:`,
      ...lost.map(({ id, tool, profile, ts }) => `${tool}, from ${profile} at ${ts} (receipt ${id}).`),
    ],
    route: { screen: 'receipts' },
  });
}

/** The key is in the keychain or, where there is none, in a file of its own outside the database. */
async function queueKey(parts: QueueKeyParts): Promise<string> {
  const { home, keychain, queue } = parts;
  const file = join(dirname(filesIn(home).store), NAME);
  if (existsSync(file)) return readFileSync(file, 'utf8');
  const fresh = randomBytes(32).toString('hex');
  try {
    const stored = await keychain.get(NAME);
    if (stored) return stored;
    await keychain.set(NAME, fresh);
    reportLostCalls(parts);
    return fresh;
  } catch (error) {
    // Calls are queued under a key that the keychain will not give now, and a new key would lose them.
    if (queue.receiptIds.length > 0) throw error;
    replaceFile(file, fresh);
    return fresh;
  }
}

/** Unlocks the queue once something needs it; until then the keychain is left alone. */
export async function openQueue(parts: QueueKeyParts): Promise<void> {
  const { queue, policy, gate } = parts;
  const isNeeded =
    queue.receiptIds.length > 0 || policy.current.roles.values().some((role) => role.unattended === 'queue');
  if (queue.isUnlocked || !isNeeded) return;
  const key = await queueKey(parts);
  if (queue.isUnlocked) return;
  queue.unlock(Buffer.from(key, 'hex'));
  gate.restoreQueue();
}
